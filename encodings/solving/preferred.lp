% Preferred extensions (Dung 1995): the admissible sets that no other one includes.
% Run with --heuristic=Domain --enum-mode=domRec for one answer set per extension.
#include "admissible.lp".

% Take in every argument that can still be taken, before deciding anything else.
#heuristic in(A) : arg(A). [1, true]
