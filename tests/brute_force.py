"""The semantics straight from their definitions, by trying every set. Shares no code with pdgp."""

from itertools import chain, combinations, permutations


def subsets(items):
    items = list(items)
    return map(
        frozenset, chain.from_iterable(combinations(items, n) for n in range(len(items) + 1))
    )


def maximal(sets, measure=lambda each: each):
    return {one for one in sets if not any(measure(one) < measure(other) for other in sets)}


class Definitions:
    """Dung's definitions, stated for attacks by sets so that they cover collective attacks too."""

    def __init__(self, arguments, attacks=(), joint=()):
        self.arguments = frozenset(arguments)
        self.joint = [({a}, b) for a, b in attacks] + [(set(group), b) for group, b in joint]

    def defeated(self, members):
        return frozenset(target for group, target in self.joint if group <= members)

    def conflict_free(self, members):
        return not members & self.defeated(members)

    def defended(self, members):
        out = self.defeated(members)
        return frozenset(a for a in self.arguments if all(g & out for g, b in self.joint if b == a))

    def extensions(self):
        free = set(filter(self.conflict_free, subsets(self.arguments)))
        defended = {members: self.defended(members) for members in free}
        admissible = {members for members in free if members <= defended[members]}
        complete = {members for members in free if members == defended[members]}
        preferred = maximal(admissible)
        grounded = frozenset()
        while defended[grounded] != grounded:
            grounded = defended[grounded]

        def range_of(members):
            return members | self.defeated(members)

        return {
            "conflict-free": free,
            "admissible": admissible,
            "complete": complete,
            "grounded": {grounded},
            "preferred": preferred,
            "stable": {members for members in free if range_of(members) == self.arguments},
            "semi-stable": maximal(complete, range_of),
            "stage": maximal(free, range_of),
            "ideal": maximal({each for each in admissible if all(each <= p for p in preferred)}),
        }


class ExtendedDefinitions(Definitions):
    """Modgil's definitions, with reinstatement sets found by trying every set of defeats."""

    def __init__(self, arguments, attacks, meta):
        super().__init__(arguments, attacks)
        self.attacks, self.meta = set(attacks), set(meta)

    def defeats(self, members):
        return {(x, y) for x, y in self.attacks if not any((z, x, y) in self.meta for z in members)}

    def defeated(self, members):
        return frozenset(y for x, y in self.defeats(members) if x in members)

    def conflict_free(self, members):
        inside = {(x, y) for x, y in self.attacks if x in members and y in members}
        return not any((y, x) in inside or (x, y) in self.defeats(members) for x, y in inside)

    def defended(self, members):
        defeats = self.defeats(members)
        reinstated = set()
        for chosen in subsets(defeat for defeat in defeats if defeat[0] in members):
            targets = {y for _, y in chosen}
            if all(z in targets for z, x, y in self.meta if (x, y) in chosen):
                reinstated |= targets
        return frozenset(
            a for a in self.arguments if all(b in reinstated for b, c in defeats if c == a)
        )


def defeats_for(attacks, values, facts, outranks):
    """The attacks that succeed, where `outranks` holds the (better, worse) pairs of values."""
    return [
        (a, b)
        for a, b in attacks
        if not ((b in facts and a not in facts) or (values.get(b), values.get(a)) in outranks)
    ]


def orders(values, pairs=()):
    """Every total order, best first, that keeps these (better, worse) pairs."""
    return [o for o in permutations(values) if all(o.index(v) < o.index(w) for v, w in pairs)]


def for_order(arguments, attacks, values, facts, order):
    outranks = set(combinations(order, 2))
    return Definitions(arguments, defeats_for(attacks, values, facts, outranks)).extensions()
