% Defeat and acceptability when sets attack together (Nielsen and Parsons 2006).
% Reads arg/1, att/2 (an attack's name and target), mem/2 (its members) and the chosen set in/1.
% Defines defeated/1 and defended/1.
#defined arg/1. #defined att/2. #defined mem/2. #defined in/1.

% An attack succeeds when all who make it are in the set.
defeated(A) :- att(Attack, A), in(Member) : mem(Attack, Member).

% To defeat one of them is to counter it.
countered(Attack) :- mem(Attack, Member), defeated(Member).
defended(A) :- arg(A), countered(Attack) : att(Attack, A).
