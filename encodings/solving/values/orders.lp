% Every total order on values that fits an audience (Bench-Capon 2003). One answer set per order.
% Reads value/1 and prefers/2. Defines over/2: over(V, W) says that V is ranked above W.
#defined value/1. #defined prefers/2.

% Of any two values, one is ranked above the other.
{ over(V, W) } :- value(V), value(W), V < W.
over(W, V) :- value(V), value(W), V < W, not over(V, W).

% Such a ranking is transitive if no three values go in a circle.
:- over(U, V), over(V, W), over(W, U), U < V, U < W.

% It keeps the audience's preferences.
:- prefers(V, W), over(W, V).
