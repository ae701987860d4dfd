% Complete extensions (Dung 1995). One answer set per extension.
#include "admissible.lp".

% Every argument that the set defends is a member.
:- defended(A), not in(A).
