; What only NGO has in its actions: a move must start before noon.
(define (domain relief)
  (:predicates (beforeNoon))

  (:durative-action move
    :parameters (?who - agent ?from ?to - zone)
    :duration (and (>= ?duration 3) (<= ?duration 5))
    :condition (and (at start (inZone ?who ?from))
                    (at start (or (fuel ?who full) (fuel ?who low)))
                    (at start (route ?from ?to))
                    (at start (secureZone ?from))
                    (at start (imply (= ?who NGO) (safeRoute ?from ?to)))
                    (over all (fuel ?who decreasing))
                    (at start (beforeNoon)))
    :effect (and (at start (moving ?who))
                 (at end (not (moving ?who)))
                 (at start (and (not (fuel ?who full)) (not (fuel ?who low)) (fuel ?who decreasing)))
                 (at end (and (not (fuel ?who decreasing)) (fuel ?who low)))
                 (at end (and (not (inZone ?who ?from)) (inZone ?who ?to))))))
