; A lorry drives along roads, each with its own time and toll.
(define (domain haulage)
  (:requirements :typing :durative-actions :fluents)
  (:types place)
  (:predicates (at ?p - place) (road ?from ?to - place) (homes ?p - place))
  (:functions (minutes ?from ?to - place) (toll ?from ?to - place) (paid))
  (:durative-action drive
    :parameters (?from ?to - place)
    :duration (= ?duration (minutes ?from ?to))
    :condition (and (at start (at ?from)) (over all (road ?from ?to)))
    :effect (and (at start (not (at ?from)))
                 (at end (at ?to))
                 (at end (increase (paid) (toll ?from ?to))))))
