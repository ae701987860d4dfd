% The range of a set, made maximal. With complete.lp it gives semi-stable extensions
% (Caminada 2006), and with conflict_free.lp stage extensions (Verheij 1996).
% With --heuristic=Domain the first answer set is an extension.
#defined in/1. #defined defeated/1.

% The range holds the members and all that they defeat.
in_range(A) :- in(A).
in_range(A) :- defeated(A).

% Take into the range every argument that can still be taken, before deciding anything else.
#heuristic in_range(A) : arg(A). [1, true]
