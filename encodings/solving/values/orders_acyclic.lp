% The one extension of each order, where no order leaves a cycle of defeats (Bench-Capon 2003).
% Reads over/2 from orders.lp, and att/4:
% att(A, B, V, W) says that A, with value V, attacks B, with value W.
% Defines out/1, the arguments outside the extension.
#defined att/4. #defined over/2.

% An attack by a member succeeds unless its target's value is ranked higher.
out(B) :- att(A, B, V, W), not out(A), not over(W, V).
