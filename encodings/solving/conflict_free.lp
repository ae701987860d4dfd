% Conflict-free sets (Dung 1995). One answer set per set.
% Reads arg/1 and defeated/1, which says that the chosen set defeats an argument. Shows in/1.
#defined arg/1. #defined defeated/1.

{ in(A) } :- arg(A).

% No member is defeated by the set.
:- in(A), defeated(A).

#show in/1.
