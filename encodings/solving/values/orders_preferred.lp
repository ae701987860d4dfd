% Every preferred extension of every order, cycles included. One answer set per such pair.
% Reads arg/1, att/4 (as orders_acyclic.lp does) and component/2, which puts an argument in
% a component, so that every cycle that some order leaves lies within one component.
% Defines out/1, the arguments outside the extension.
#include "orders.lp".
#defined arg/1. #defined att/4. #defined component/2.

% A complete extension holds just the arguments whose defeaters it defeats.
defeat(A, B) :- att(A, B, V, W), not over(W, V).
defeated(B) :- defeat(A, B), not out(A).
out(B) :- defeat(A, B), not defeated(A).
:- defeated(A), not out(A).
open(A) :- out(A), not defeated(A).

% It is preferred if no admissible set can be added, and the first part of one would lie within
% a component. By saturation (Eiter and Gottlob 1995): try every addition there, and spoil it.
inner(A, B, K) :- att(A, B, _, _), component(A, K), component(B, K).
add(A) : component(A, K) :- component(_, K).
add(Z) : inner(Z, A, K), defeat(Z, A) ; spoilt(K) :- add(B), inner(A, B, K), defeat(A, B), open(A).

% An addition is spoilt by a settled member, a conflict, or an open defeater that it cannot reach.
spoilt(K) :- add(A), component(A, K), not open(A).
spoilt(K) :- add(A), add(B), inner(A, B, K), defeat(A, B).
spoilt(K) :- add(B), component(B, K), defeat(A, B), open(A), not component(A, K).

add(A) :- spoilt(K), component(A, K).
:- component(_, K), not spoilt(K).
