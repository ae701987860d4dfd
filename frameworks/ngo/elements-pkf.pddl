; What only PKF has in its actions: a truck, the cost of a move, protection, and backup.
(define (domain relief)
  (:predicates (truckIn ?z - zone) (protected ?z - zone) (backupCalled))

  (:durative-action move
    :parameters (?who - agent ?from ?to - zone)
    :duration (and (>= ?duration 3) (<= ?duration 5))
    :condition (and (at start (inZone ?who ?from))
                    (at start (or (fuel ?who full) (fuel ?who low)))
                    (at start (route ?from ?to))
                    (at start (secureZone ?from))
                    (at start (imply (= ?who NGO) (safeRoute ?from ?to)))
                    (over all (fuel ?who decreasing))
                    (at end (truckIn ?from)))
    :effect (and (at start (moving ?who))
                 (at end (not (moving ?who)))
                 (at start (and (not (fuel ?who full)) (not (fuel ?who low)) (fuel ?who decreasing)))
                 (at end (and (not (fuel ?who decreasing)) (fuel ?who low)))
                 (at end (and (not (inZone ?who ?from)) (inZone ?who ?to)))
                 (at end (aidResources low))))

  (:durative-action help
    :parameters (?who - charity ?where - zone)
    :duration (and (>= ?duration 1) (<= ?duration 7))
    :condition (and (at start (and (inZone ?who ?where) (crisisZone ?where)))
                    (at start (and (aidResources full) (aidForce ready)))
                    (over all (inZone ?who ?where))
                    (over all (protected ?where)))
    :effect (and (at start (and (not (aidForce ready)) (aidForce deployed) (groundForce helping)))
                 (at start (and (not (aidResources full)) (aidResources decreasing)))
                 (at end (and (not (aidForce deployed)) (aidForce used) (not (groundForce helping))))
                 (at end (and (not (aidResources decreasing)) (aidResources low)))
                 (at end (helped ?where))))

  (:durative-action askForBackup
    :parameters (?who - force)
    :duration (= ?duration 1)
    :condition ()
    :effect (at end (backupCalled))))
