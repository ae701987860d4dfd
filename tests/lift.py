"""A small domain that uses ADL, numbers and durations together."""

ADL = """
(define (domain lift)
  (:requirements :adl :durative-actions :numeric-fluents :duration-inequalities)
  (:types floor person crate)
  (:constants ground - floor)
  (:predicates (at ?x - (either person crate) ?f - floor) (in ?x - (either person crate))
               (lift ?f - floor) (alarm))
  (:functions (load) (used))
  (:durative-action ride
    :parameters (?from ?to - floor)
    :duration (and (>= ?duration 1) (<= ?duration (+ 2 (load))))
    :condition (and (at start (lift ?from)) (at start (not (= ?from ?to)))
                    (over all (imply (exists (?c - crate) (in ?c)) (<= (load) 2))))
    :effect (and (at start (not (lift ?from))) (at end (lift ?to))
                 (at end (increase (used) (* ?duration 2)))
                 (when (at start (> (load) 1)) (at end (alarm)))))
  (:action enter
    :parameters (?x - (either person crate) ?f - floor)
    :precondition (and (lift ?f) (at ?x ?f) (or (not (alarm)) (= ?f ground)))
    :effect (and (in ?x) (not (at ?x ?f)) (increase (load) 1)))
  (:action empty
    :parameters (?f - floor)
    :precondition (lift ?f)
    :effect (and (assign (load) 0) (not (alarm))
                 (forall (?p - person) (when (in ?p) (and (not (in ?p)) (at ?p ?f)))))))
"""
ADL_PROBLEM = """
(define (problem two) (:domain lift)
  (:objects top - floor ann bob - person box - crate)
  (:init (lift ground) (at ann ground) (at bob top) (at box ground) (= (load) 0) (= (used) 0))
  (:goal (and (< (used) 9) (not (alarm)) (forall (?p - person) (not (in ?p))))))
"""
