% Whether an audience accepts a plan, for all the total orders that fit it at once.
% In a compiled framework, harms attack their plan and benefits attack its harms. That shape lets
% every order be settled without search, so there is exactly one answer set.
%
% Reads plan/1, prefers/2 (transitively closed), goal/1 (the value of reaching the goal), and
% benefit/3, harm/3 and objection/2, whose last argument is `stands` or `disputed`.
% Shows verdict/2, and the grounds for it: outweighs/3, minded/2, hope/3 and fatal/2.
#defined plan/1. #defined prefers/2. #defined goal/1.
#defined benefit/3. #defined harm/3. #defined objection/2.

% At worst, every dispute over evidence goes against the plan; at best, every one goes its way.
outlook(worst; best).
gain(P, V, O) :- plan(P), goal(V), outlook(O).
gain(P, V, O) :- benefit(P, V, stands), outlook(O).
gain(P, V, best) :- benefit(P, V, disputed).
loss(P, W, O) :- harm(P, W, stands), outlook(O).
loss(P, W, worst) :- harm(P, W, disputed).
refuted(P, O) :- objection(P, stands), outlook(O).
refuted(P, worst) :- objection(P, disputed).

% A loss is outweighed in every order just when the audience prefers some gain to it.
% Only the highest gains are named, as the others add nothing.
lesser(P, V) :- gain(P, U, worst), gain(P, V, worst), prefers(U, V).
outweighs(P, V, W) :- gain(P, V, worst), not lesser(P, V), loss(P, W, worst), prefers(V, W).
minded(P, W) :- loss(P, W, worst), not outweighs(P, _, W).

% Some order puts a gain above every loss just when no loss is preferred to it.
hope(P, V, O) :- gain(P, V, O), not loss(P, V, O), not prefers(W, V) : loss(P, W, O).
possible(P, O) :- hope(P, _, O), not refuted(P, O).

% A loss that is preferred to every gain sinks the plan by itself.
fatal(P, W) :- loss(P, W, best), prefers(W, V) : gain(P, V, best), V != W.

verdict(P, accepted) :- plan(P), not refuted(P, worst), not minded(P, _).
verdict(P, depends) :- possible(P, worst), minded(P, _).
verdict(P, disputed) :- possible(P, best), not possible(P, worst).
verdict(P, rejected) :- plan(P), not possible(P, best).

#show verdict/2. #show outweighs/3. #show minded/2. #show hope/3. #show fatal/2.
