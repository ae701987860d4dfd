"""An argumentation engine that says which plan is acceptable to whom, and why.

Each name is imported when it is first used, so a job loads only the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "abstract": [
        "Audience",
        "CollectiveFramework",
        "ExtendedFramework",
        "Framework",
        "ValueFramework",
    ],
    "abstract.generators": ["generate"],
    "agents.deliberating": ["deliberate"],
    "agents.simulation": ["simulate"],
    "agents.strategies": ["STRATEGIES"],
    "client.connection": ["Client", "RefereeError", "create_dialogue", "replace_token"],
    "client.playing": ["join"],
    "critique.critics": ["compile_scenario", "critique_scenario", "proposals"],
    "critique.debate": ["compile_debate"],
    "critique.explaining": ["explain_argument", "explain_plan"],
    "critique.findings": ["Force", "Point", "Question"],
    "critique.questions.catalogue": ["question", "questions", "register_question"],
    "critique.scenario": ["Agent", "Candidate", "Effects", "Scenario"],
    "critique.scenario_data": [
        "change_scenario",
        "format_scenario",
        "make_scenario",
        "scenario_data",
        "write_scenario",
    ],
    "critique.scenario_file": ["parse_scenario", "read_scenario"],
    "critique.starters": ["draft_scenario", "plan_for"],
    "critique.verdicts": ["evaluate", "evaluate_debate"],
    "dialogue.acts": ["Act"],
    "dialogue.deliberation.outcome": ["reply_framework"],
    "dialogue.deliberation.syntax": ["parse_speech"],
    "dialogue.moves": ["Locution", "Move", "Term"],
    "dialogue.protocol": ["Bounds", "Header", "Protocol"],
    "dialogue.referee": ["Condition", "Referee", "Refusal", "Rule", "needs"],
    "dialogue.rules": ["Menu", "PDGP"],
    "dialogue.state": ["Dialogue"],
    "dialogue.syntax": ["format_move", "parse_move", "parse_term"],
    "dialogue.transcripts": ["Transcript", "format_transcript"],
    "errors": ["InputError", "Notice", "PdgpError", "TimeLimitError"],
    "experiments.bench": ["bench"],
    "experiments.journey": ["journey_experiment", "journey_scenario"],
    "experiments.scenarios": ["Recipe"],
    "experiments.sweeps": ["sweep"],
    "files": ["copy_example", "examples"],
    "formats": ["format_framework", "parse_framework", "read_framework", "write_framework"],
    "formats.objects": ["from_networkx", "from_pyarg", "to_networkx", "to_pyarg"],
    "management.building": ["build_plan"],
    "management.news": ["Observation"],
    "management.plans": ["manage"],
    "management.reopening": ["put_to_agents"],
    "management.structure": ["load_structure", "read_structure", "save_structure", "structure_of"],
    "management.updates": ["update"],
    "negotiation.concessions": ["CONCESSIONS"],
    "negotiation.dialectics": ["warrant"],
    "negotiation.negotiating": ["negotiate"],
    "negotiation.plans": ["cheapest_plan"],
    "negotiation.syntax": ["parse_program", "read_program"],
    "planning.domains": ["parse_domain", "read_domain"],
    "planning.planners": ["find_plans"],
    "planning.plans": ["Plan", "Step", "parse_plan", "read_plan"],
    "planning.problems": ["parse_problem", "read_task"],
    "planning.validation": ["validate", "validate_plan"],
    "protocols": [
        "audit",
        "check_transcript",
        "hear",
        "parse_transcript",
        "protocol",
        "read_transcript",
        "register_protocol",
    ],
    "render.drawing": ["draw"],
    "render.replies": ["draw_replies"],
    "render.report": ["private_report", "report"],
    "render.structures": ["draw_structure"],
    "render.warrants": ["draw_warrant"],
    "server.running": ["serve"],
    "solving.conditions": ["acceptance_condition"],
    "solving.orders": ["survey"],
    "solving.semantics": ["Semantics"],
    "solving.tasks": [
        "count_extensions",
        "credulous",
        "credulously_accepted",
        "extension",
        "extensions",
        "is_extension",
        "labellings",
        "sceptical",
        "sceptically_accepted",
    ],
}

if TYPE_CHECKING:
    from pdgp.abstract import (
        Audience as Audience,
        CollectiveFramework as CollectiveFramework,
        ExtendedFramework as ExtendedFramework,
        Framework as Framework,
        ValueFramework as ValueFramework,
    )
    from pdgp.abstract.generators import generate as generate
    from pdgp.agents.deliberating import deliberate as deliberate
    from pdgp.agents.simulation import simulate as simulate
    from pdgp.agents.strategies import STRATEGIES as STRATEGIES
    from pdgp.client.connection import (
        Client as Client,
        RefereeError as RefereeError,
        create_dialogue as create_dialogue,
        replace_token as replace_token,
    )
    from pdgp.client.playing import join as join
    from pdgp.critique.critics import (
        compile_scenario as compile_scenario,
        critique_scenario as critique_scenario,
        proposals as proposals,
    )
    from pdgp.critique.debate import compile_debate as compile_debate
    from pdgp.critique.explaining import (
        explain_argument as explain_argument,
        explain_plan as explain_plan,
    )
    from pdgp.critique.findings import Force as Force, Point as Point, Question as Question
    from pdgp.critique.questions.catalogue import (
        question as question,
        questions as questions,
        register_question as register_question,
    )
    from pdgp.critique.scenario import (
        Agent as Agent,
        Candidate as Candidate,
        Effects as Effects,
        Scenario as Scenario,
    )
    from pdgp.critique.scenario_data import (
        change_scenario as change_scenario,
        format_scenario as format_scenario,
        make_scenario as make_scenario,
        scenario_data as scenario_data,
        write_scenario as write_scenario,
    )
    from pdgp.critique.scenario_file import (
        parse_scenario as parse_scenario,
        read_scenario as read_scenario,
    )
    from pdgp.critique.starters import draft_scenario as draft_scenario, plan_for as plan_for
    from pdgp.critique.verdicts import evaluate as evaluate, evaluate_debate as evaluate_debate
    from pdgp.dialogue.acts import Act as Act
    from pdgp.dialogue.deliberation.outcome import reply_framework as reply_framework
    from pdgp.dialogue.deliberation.syntax import parse_speech as parse_speech
    from pdgp.dialogue.moves import Locution as Locution, Move as Move, Term as Term
    from pdgp.dialogue.protocol import Bounds as Bounds, Header as Header, Protocol as Protocol
    from pdgp.dialogue.referee import (
        Condition as Condition,
        Referee as Referee,
        Refusal as Refusal,
        Rule as Rule,
        needs as needs,
    )
    from pdgp.dialogue.rules import PDGP as PDGP, Menu as Menu
    from pdgp.dialogue.state import Dialogue as Dialogue
    from pdgp.dialogue.syntax import (
        format_move as format_move,
        parse_move as parse_move,
        parse_term as parse_term,
    )
    from pdgp.dialogue.transcripts import (
        Transcript as Transcript,
        format_transcript as format_transcript,
    )
    from pdgp.errors import (
        InputError as InputError,
        Notice as Notice,
        PdgpError as PdgpError,
        TimeLimitError as TimeLimitError,
    )
    from pdgp.experiments.bench import bench as bench
    from pdgp.experiments.journey import (
        journey_experiment as journey_experiment,
        journey_scenario as journey_scenario,
    )
    from pdgp.experiments.scenarios import Recipe as Recipe
    from pdgp.experiments.sweeps import sweep as sweep
    from pdgp.files import copy_example as copy_example, examples as examples
    from pdgp.formats import (
        format_framework as format_framework,
        parse_framework as parse_framework,
        read_framework as read_framework,
        write_framework as write_framework,
    )
    from pdgp.formats.objects import (
        from_networkx as from_networkx,
        from_pyarg as from_pyarg,
        to_networkx as to_networkx,
        to_pyarg as to_pyarg,
    )
    from pdgp.management.building import build_plan as build_plan
    from pdgp.management.news import Observation as Observation
    from pdgp.management.plans import manage as manage
    from pdgp.management.reopening import put_to_agents as put_to_agents
    from pdgp.management.structure import (
        load_structure as load_structure,
        read_structure as read_structure,
        save_structure as save_structure,
        structure_of as structure_of,
    )
    from pdgp.management.updates import update as update
    from pdgp.negotiation.concessions import CONCESSIONS as CONCESSIONS
    from pdgp.negotiation.dialectics import warrant as warrant
    from pdgp.negotiation.negotiating import negotiate as negotiate
    from pdgp.negotiation.plans import cheapest_plan as cheapest_plan
    from pdgp.negotiation.syntax import parse_program as parse_program, read_program as read_program
    from pdgp.planning.domains import parse_domain as parse_domain, read_domain as read_domain
    from pdgp.planning.planners import find_plans as find_plans
    from pdgp.planning.plans import (
        Plan as Plan,
        Step as Step,
        parse_plan as parse_plan,
        read_plan as read_plan,
    )
    from pdgp.planning.problems import parse_problem as parse_problem, read_task as read_task
    from pdgp.planning.validation import validate as validate, validate_plan as validate_plan
    from pdgp.protocols import (
        audit as audit,
        check_transcript as check_transcript,
        hear as hear,
        parse_transcript as parse_transcript,
        protocol as protocol,
        read_transcript as read_transcript,
        register_protocol as register_protocol,
    )
    from pdgp.render.drawing import draw as draw
    from pdgp.render.replies import draw_replies as draw_replies
    from pdgp.render.report import private_report as private_report, report as report
    from pdgp.render.structures import draw_structure as draw_structure
    from pdgp.render.warrants import draw_warrant as draw_warrant
    from pdgp.server.running import serve as serve
    from pdgp.solving.conditions import acceptance_condition as acceptance_condition
    from pdgp.solving.orders import survey as survey
    from pdgp.solving.semantics import Semantics as Semantics
    from pdgp.solving.tasks import (
        count_extensions as count_extensions,
        credulous as credulous,
        credulously_accepted as credulously_accepted,
        extension as extension,
        extensions as extensions,
        is_extension as is_extension,
        labellings as labellings,
        sceptical as sceptical,
        sceptically_accepted as sceptically_accepted,
    )
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
