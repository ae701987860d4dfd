% Defeat and acceptability in Dung's frameworks (Dung 1995).
% Reads arg/1, att/2 and the chosen set in/1. Defines defeat/2, defeated/1 and defended/1.
#defined arg/1. #defined att/2. #defined in/1.

% Every attack succeeds.
defeat(Attacker, A) :- att(Attacker, A).
defeated(A) :- in(Member), att(Member, A).

% An argument is acceptable when the set defeats each of its attackers.
defended(A) :- arg(A), defeated(Attacker) : att(Attacker, A).
