% Defeat and acceptability in extended frameworks (Modgil 2009). Without d/3 they are Dung's.
% Reads arg/1, att/2, d/3 and the chosen set in/1. Defines defeated/1 and defended/1.
#defined arg/1. #defined att/2. #defined d/3. #defined in/1.

% An attack is a defeat unless a member attacks that attack.
cancelled(Attacker, A) :- d(Member, Attacker, A), in(Member).
defeated(A) :- att(Member, A), in(Member), not cancelled(Member, A).

% Arguments that attack each other never sit together, even if both attacks are cancelled.
:- in(A), in(B), att(A, B), att(B, A).

% The reinstated defeats are a greatest fixed point, as they may support each other in a circle.
% So derive the rest, a least one: an attack is void if no member makes it, or if it is attacked
% by an argument that is left standing; and an argument stands if all attacks on it are void.
void(Attacker, A) :- att(Attacker, A), not in(Attacker).
void(Attacker, A) :- cancelled(Attacker, A).
void(Attacker, A) :- d(Z, Attacker, A), standing(Z).
standing(A) :- arg(A), void(Attacker, A) : att(Attacker, A).

% An argument is acceptable when the set has a reinstated defeat on each of its defeaters.
exposed(A) :- att(Defeater, A), not cancelled(Defeater, A), standing(Defeater).
defended(A) :- arg(A), not exposed(A).
