% The cheapest timed actions from which all that is needed can be derived in t-DeLP.
% Derivation is only necessary for warrant, so the planner adds constraints as defeats come to light.
% Literals are numbers, and L ^ 1 is the complement of L. Shows start/2, reached/2 and taken/1.
#defined known/2. #defined applies/2. #defined head/2. #defined body/3.
#defined window/2. #defined lasts/2. #defined gives/2. #defined needs/2. #defined by/2.
#defined costs/2. #defined due/2. #defined wants/2. #defined owner/2.
#defined bundle/2. #defined agreed/1. #defined step/3.

% Any action may start within its window. A bundle brings all of its steps, or none.
{ start(Action, T) } :- window(Action, T).
{ taken(Bundle) } :- bundle(Bundle, _).
taken(Bundle) :- agreed(Bundle).
start(Action, T) :- taken(Bundle), step(Bundle, Action, T).

% Nobody does two things at once.
under_way(Who, Action, S, S..S + D - 1) :- start(Action, S), lasts(Action, D), by(Action, Who).
:- by(_, Who), time(T), 2 { under_way(Who, Action, S, T) }.

% Effects are facts, and facts are consistent.
fact(L, T) :- known(L, T).
fact(L, T + D) :- start(Action, T), lasts(Action, D), gives(Action, L).
:- fact(L, T), fact(L ^ 1, T).

% No rule can conclude against a fact.
derived(L, T) :- fact(L, T).
derived(L, T) :- applies(Rule, T), head(Rule, L), not fact(L ^ 1, T),
                 derived(Premise, T - D) : body(Rule, Premise, D).

% Each goal is reached at one time, by which its owner has finished.
1 { reached(Goal, T) : due(Goal, T) } 1 :- due(Goal, _).
over(Who, T) :- reached(Goal, T), owner(Goal, Who).
over(Who, T + 1) :- over(Who, T), time(T).
:- under_way(Who, _, _, T), over(Who, T).

needed(L, T) :- start(Action, T), needs(Action, L).
needed(L, T) :- reached(Goal, T), wants(Goal, L).
:- needed(L, T), not derived(L, T).

% The least cost in all; then the least to performer 0; then the fewest steps and bundles.
#minimize { Cost@2, Action, T : start(Action, T), costs(Action, Cost);
            Price@2, Bundle : taken(Bundle), bundle(Bundle, Price) }.
#minimize { Cost@1, Action, T : start(Action, T), costs(Action, Cost), by(Action, 0), by(_, 1) }.
#minimize { 1@0, Action, T : start(Action, T); 1@0, Bundle : taken(Bundle) }.

#show start/2. #show reached/2. #show taken/1.
