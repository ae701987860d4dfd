% Stable extensions (Dung 1995). One answer set per extension.
#include "conflict_free.lp".

% Every argument left outside is defeated by the set.
:- arg(A), not in(A), not defeated(A).
