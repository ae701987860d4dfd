% The grounded extension of each order (Dung 1995): the least set that holds all that it defends.
% Reads arg/1 and att/4, as orders_acyclic.lp does. Defines out/1, the arguments outside it.
#include "orders.lp".
#defined arg/1. #defined att/4.

% An attack is met when its target's value is ranked higher, or a member defeats its source.
met(A, B) :- att(A, B, V, W), over(W, V).
met(A, B) :- att(A, B, _, _), defeated(A).
defeated(B) :- att(A, B, V, W), in(A), not over(W, V).

% Answer sets allow no circular support, so this is the least fixed point.
in(B) :- arg(B), met(A, B) : att(A, B, _, _).
out(A) :- arg(A), not in(A).
