"""A lorry's round, whose last leg takes a road that the driver does not believe in."""

DOMAIN = """
(define (domain haulage)
  (:requirements :typing :durative-actions)
  (:types town load)
  (:predicates (lorry-in ?t - town) (road ?from ?to - town)
               (lies-in ?l - load ?t - town) (aboard ?l - load))
  (:durative-action haul :parameters (?from ?to - town) :duration (= ?duration 6)
    :condition (and (at start (lorry-in ?from)) (at start (road ?from ?to)))
    :effect (and (at start (not (lorry-in ?from))) (at end (lorry-in ?to))))
  (:durative-action collect :parameters (?l - load ?t - town) :duration (= ?duration 1)
    :condition (and (at start (lies-in ?l ?t)) (over all (lorry-in ?t)))
    :effect (and (at start (not (lies-in ?l ?t))) (at end (aboard ?l)))))
"""
PROBLEM = """
(define (problem round) (:domain haulage)
  (:objects farm quarry hill port - town hay stone - load)
  (:init (lorry-in farm) (lies-in hay farm) (lies-in stone quarry)
         (road farm quarry) (road quarry port) (road quarry hill) (road hill port)
         (road port hill))
  (:goal (and (aboard hay) (aboard stone) (lorry-in port))))
"""
DOUBTED = "(road quarry port)"
LOADING = """0: (collect hay farm) [1]
1.01: (haul farm quarry) [6]
7.02: (collect stone quarry) [1]
"""
DIRECT = LOADING + "8.03: (haul quarry port) [6]\n"
DETOUR = LOADING + "8.03: (haul quarry hill) [6]\n14.04: (haul hill port) [6]\n"


def write(folder, dispatcher, driver, top=""):
    """Writes the scenario s.toml, with each agent's evidence, and the files that it names."""
    files = {
        "domain.pddl": DOMAIN,
        "problem.pddl": PROBLEM,
        "driver.pddl": PROBLEM.replace(DOUBTED, ""),
        "direct.plan": DIRECT,
        "detour.plan": DETOUR,
        "s.toml": f"""domain = "domain.pddl"
            problem = "problem.pddl"
            {top}
            [values]
            safety = {{}}
            speed = {{ promoted = "(<= (total-time) 16)", demoted = "(> (total-time) 16)" }}
            [agents.dispatcher]
            prefers = "speed > safety"
            evidence = {dispatcher}
            [agents.driver]
            prefers = "safety > speed"
            problem = "driver.pddl"
            evidence = {driver}
            [plans.direct]
            by = "dispatcher"
            file = "direct.plan"
            [plans.detour]
            by = "driver"
            file = "detour.plan"
            promotes = ["safety"]""",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "s.toml"
