% The weakest patterns of signs that meet some demands. One answer set per pattern.
% Reads demand/2 and excuse/2: demand(D, W) says that a plan must not demote W, unless it promotes
% some V with excuse(D, V). Shows promote/1 and avoid/1.
#defined demand/2. #defined excuse/2.

{ promote(V) } :- excuse(_, V).

% A harm must be avoided unless every demand on it is excused. A promoted value is not demoted.
excused(D) :- excuse(D, V), promote(V).
avoid(W) :- demand(D, W), not excused(D), not promote(W).

% No benefit is to spare: each is the only excuse for some harm that the plan may then do.
needed(V) :- promote(V), excuse(D, V), demand(D, W), not avoid(W), not promote(W),
             not promote(U) : excuse(D, U), U != V.
:- promote(V), not needed(V).

#show promote/1. #show avoid/1.
