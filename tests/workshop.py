"""A small temporal domain, and scenarios in it that are built from edits to its text."""

import pdgp

DOMAIN = """
(define (domain workshop)
  (:requirements :typing :durative-actions :duration-inequalities :numeric-fluents
                 :negative-preconditions :timed-initial-literals)
  (:types worker part)
  (:predicates (free ?w - worker) (raw ?p - part) (cut ?p - part) (painted ?p - part)
               (power) (open) (lit) (noisy) (dusty) (toxic ?p - part) (swept))
  (:functions (paint))
  (:durative-action saw
    :parameters (?w - worker ?p - part)
    :duration (and (>= ?duration 2) (<= ?duration 4))
    :condition (and (at start (free ?w)) (at start (raw ?p)) (over all (power)) (at end (open)))
    :effect (and (at start (not (free ?w))) (at start (not (raw ?p))) (at start (noisy))
                 (at end (free ?w)) (at end (cut ?p)) (at end (dusty))))
  (:durative-action spray
    :parameters (?w - worker ?p - part)
    :duration (= ?duration 2)
    :condition (and (at start (free ?w)) (at start (cut ?p)) (at start (>= (paint) 1)))
    :effect (and (at start (not (free ?w))) (at start (decrease (paint) 1))
                 (at end (free ?w)) (at end (painted ?p))))
  (:durative-action sweep
    :parameters (?w - worker)
    :duration (= ?duration 3)
    :condition (at start (free ?w))
    :effect (and (at end (not (dusty))) (at end (swept))))
  (:action unplug :parameters () :precondition (power) :effect (not (power)))
  (:action light :parameters () :effect (lit)))
"""
PROBLEM = """
(define (problem chair) (:domain workshop)
  (:objects ann bob - worker leg seat - part)
  (:init (free ann) (free bob) (raw leg) (raw seat) (power) (open) (= (paint) 5))
  (:goal (painted leg)))
"""
PLAN = "0: (saw ann leg) [3]\n3: (spray ann leg) [2]"


def edited(text, edits):
    for old, new in edits.items():
        assert old in text, old
        text = text.replace(old, new)
    return text


def task(domain={}, problem={}):
    return pdgp.parse_problem(edited(PROBLEM, problem), pdgp.parse_domain(edited(DOMAIN, domain)))


def scenario(
    folder,
    plan=PLAN,
    *,
    domain={},
    problem={},
    shared={},
    top="",
    values="",
    ann="",
    bob="",
    offer="",
):
    """Ann proposes the plan P. `domain` and `problem` edit Bob's beliefs; `shared` edits both
    problems.
    """
    common = edited(PROBLEM, shared)
    files = {
        "d": DOMAIN,
        "p": common,
        "bob-d": edited(DOMAIN, domain),
        "bob-p": edited(common, problem),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return pdgp.parse_scenario(
        f'''domain = "d"\nproblem = "p"\n{top}\n[values]\n{values}
            [agents.ann]\n{ann}
            [agents.bob]\ndomain = "bob-d"\nproblem = "bob-p"\n{bob}
            [plans.P]\nby = "ann"\nsteps = """{plan}"""\n{offer}''',
        folder,
    )
