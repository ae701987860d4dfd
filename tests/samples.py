"""Seeded random frameworks, small enough for brute force."""

import random

import pdgp


def random_graph(rng, most=7):
    arguments = [f"a{n}" for n in range(rng.randint(0, most))]
    density, loops = rng.choice([0.1, 0.2, 0.3, 0.45]), rng.choice([0, 0, 0.2])
    attacks = {
        (a, b)
        for a in arguments
        for b in arguments
        if rng.random() < (loops if a == b else density)
    }
    attacks |= {(b, a) for a, b in sorted(attacks) if rng.random() < 0.25}
    return arguments, sorted(attacks)


def dung(seed):
    return pdgp.Framework(*random_graph(random.Random(seed)))


def value_based(seed):
    """Some have facts, arguments with no value, or an audience of their own."""
    rng = random.Random(seed)
    arguments, attacks = random_graph(rng, 6)
    names = ["u", "v", "w", "x"][: rng.randint(1, 4)]
    odd = rng.choice([0, 0, 0.3])
    values = {a: rng.choice(names) for a in arguments if rng.random() >= odd}
    facts = [a for a in arguments if a not in values and rng.random() < 0.5]
    rng.shuffle(names)
    pairs = [(v, w) for n, v in enumerate(names) for w in names[n + 1 :] if rng.random() < 0.2]
    return pdgp.ValueFramework(
        arguments, attacks, values, facts=facts, audience=pdgp.Audience(pairs)
    )


def extended(seed):
    rng = random.Random(seed)
    arguments, attacks = random_graph(rng, 5)
    meta = [(z, *attack) for attack in attacks for z in arguments if rng.random() < 0.17]
    needed = {(z, w) for z, x, y in meta for w, *back in meta if back == [y, x]}
    return pdgp.ExtendedFramework(arguments, sorted({*attacks, *needed}), meta)


def collective(seed):
    rng = random.Random(seed)
    arguments, attacks = random_graph(rng, 6)
    count = len(arguments) if len(arguments) > 2 else 0
    joint = [
        (rng.sample(arguments, rng.randint(2, 3)), rng.choice(arguments)) for _ in range(count)
    ]
    return pdgp.CollectiveFramework(arguments, attacks[::2], joint)
