% Admissible sets (Dung 1995). One answer set per set.
% Also reads defended/1, which says that an argument is acceptable to the chosen set.
#include "conflict_free.lp".
#defined defended/1.

% The set defends each of its members.
:- in(A), not defended(A).
