; A charity (NGO) and a peacekeeping force (PKF) cross a war zone to bring aid.
; After Appendix A of Medellin-Gasque's thesis; docs/examples.md lists what had to be repaired.
(define (domain relief)
  (:requirements :typing :durative-actions :duration-inequalities :equality
                 :negative-preconditions :disjunctive-preconditions)
  (:types zone level status agent - object
          charity force - agent)
  (:constants NGO - charity
              PKF - force
              full decreasing low - level
              ready open vigilant deployed helping used - status)
  (:predicates (inZone ?who - agent ?where - zone) (moving ?who - agent)
               (route ?from ?to - zone) (safeRoute ?from ?to - zone) (warningRoute ?from ?to - zone)
               (secureZone ?z - zone) (warningZone ?z - zone) (conflictZone ?z - zone)
               (crisisZone ?z - zone) (helped ?z - zone)
               (fuel ?who - agent ?l - level) (aidResources ?l - level)
               (groundForce ?s - status) (aidForce ?s - status) (channel ?s - status)
               (weaponsChecked))

  (:durative-action move
    :parameters (?who - agent ?from ?to - zone)
    :duration (and (>= ?duration 3) (<= ?duration 5))
    :condition (and (at start (inZone ?who ?from))
                    (at start (or (fuel ?who full) (fuel ?who low)))
                    (at start (route ?from ?to))
                    (at start (secureZone ?from))
                    (at start (imply (= ?who NGO) (safeRoute ?from ?to)))
                    (over all (fuel ?who decreasing)))
    :effect (and (at start (moving ?who))
                 (at end (not (moving ?who)))
                 (at start (and (not (fuel ?who full)) (not (fuel ?who low)) (fuel ?who decreasing)))
                 (at end (and (not (fuel ?who decreasing)) (fuel ?who low)))
                 (at end (and (not (inZone ?who ?from)) (inZone ?who ?to)))))

  (:durative-action escort
    :parameters (?guard - force ?ward - charity ?from ?to - zone)
    :duration (and (>= ?duration 3) (<= ?duration 5))
    :condition (and (at start (and (inZone ?guard ?from) (inZone ?ward ?from)))
                    (at start (or (fuel ?guard full) (fuel ?guard low)))
                    (at start (route ?from ?to))
                    (at start (channel ready))
                    (over all (channel open)))
    :effect (and (at start (and (not (groundForce ready)) (groundForce vigilant)))
                 (at start (and (not (channel ready)) (channel open)))
                 (at start (and (not (fuel ?guard full)) (not (fuel ?guard low)) (fuel ?guard decreasing)))
                 (at end (and (not (fuel ?guard decreasing)) (fuel ?guard low)))
                 (at end (and (not (groundForce vigilant)) (groundForce ready)))
                 (at end (and (not (channel open)) (channel ready)))
                 (at end (and (not (inZone ?guard ?from)) (inZone ?guard ?to)))
                 (at end (and (not (inZone ?ward ?from)) (inZone ?ward ?to)))))

  (:durative-action moveEscorted
    :parameters (?who - charity ?from ?to - zone)
    :duration (= ?duration 3)
    :condition (and (at start (and (inZone ?who ?from) (inZone PKF ?from)))
                    (at start (or (fuel ?who full) (fuel ?who low)))
                    (at start (route ?from ?to))
                    (at start (groundForce vigilant))
                    (over all (fuel ?who decreasing)))
    :effect (and (at start (moving ?who))
                 (at end (not (moving ?who)))
                 (at start (and (not (fuel ?who full)) (not (fuel ?who low)) (fuel ?who decreasing)))
                 (at end (and (not (fuel ?who decreasing)) (fuel ?who low)))
                 (at end (and (not (inZone ?who ?from)) (inZone ?who ?to)))))

  (:durative-action idle
    :parameters (?who - agent ?where - zone)
    :duration (= ?duration 1)
    :condition (at start (inZone ?who ?where))
    :effect (at end (inZone ?who ?where)))

  (:durative-action help
    :parameters (?who - charity ?where - zone)
    :duration (and (>= ?duration 1) (<= ?duration 7))
    :condition (and (at start (and (inZone ?who ?where) (crisisZone ?where)))
                    (at start (and (aidResources full) (aidForce ready)))
                    (over all (inZone ?who ?where)))
    :effect (and (at start (and (not (aidForce ready)) (aidForce deployed) (groundForce helping)))
                 (at start (and (not (aidResources full)) (aidResources decreasing)))
                 (at end (and (not (aidForce deployed)) (aidForce used) (not (groundForce helping))))
                 (at end (and (not (aidResources decreasing)) (aidResources low)))
                 (at end (helped ?where))))

  (:durative-action prepareResources
    :parameters (?who - charity ?where - zone)
    :duration (and (>= ?duration 1) (<= ?duration 3))
    :condition (at start (inZone ?who ?where))
    :effect (at end (and (not (aidResources low)) (aidResources full))))

  (:durative-action preparePersonnel
    :parameters (?who - charity ?where - zone)
    :duration (= ?duration 1)
    :condition (and (at start (inZone ?who ?where))
                    (at start (aidForce used)))
    :effect (at end (and (not (aidForce used)) (aidForce ready))))

  (:durative-action control
    :parameters (?who - force ?where - zone)
    :duration (and (>= ?duration 3) (<= ?duration 7))
    :condition (and (at start (and (inZone ?who ?where) (conflictZone ?where)))
                    (at start (groundForce ready))
                    (over all (groundForce deployed)))
    :effect (and (at start (and (not (groundForce ready)) (groundForce deployed)))
                 (at end (and (not (groundForce deployed)) (groundForce ready)))
                 (at end (and (not (conflictZone ?where)) (secureZone ?where)))))

  (:durative-action protect
    :parameters (?who - force ?ward - charity ?where - zone)
    :duration (and (>= ?duration 7) (<= ?duration 9))
    :condition (and (at start (and (inZone ?who ?where) (conflictZone ?where)))
                    (at start (inZone ?ward ?where))
                    (at start (groundForce ready))
                    (over all (groundForce deployed)))
    :effect (and (at start (and (not (groundForce ready)) (groundForce deployed)))
                 (at end (and (not (groundForce deployed)) (groundForce ready)))
                 (at end (and (not (conflictZone ?where)) (secureZone ?where)))))

  (:durative-action checkWeapons
    :parameters (?who - force ?where - zone)
    :duration (= ?duration 1)
    :condition (at start (inZone ?who ?where))
    :effect (at end (weaponsChecked))))
