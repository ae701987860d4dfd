"""The public API. `lazy_loader` reads this list at run time, and type checkers read it too."""

from .abstract import (
    Audience as Audience,
    CollectiveFramework as CollectiveFramework,
    ExtendedFramework as ExtendedFramework,
    Framework as Framework,
    ValueFramework as ValueFramework,
)
from .abstract.generators import generate as generate
from .agents.deliberation.public_record import DeliberationRecord as DeliberationRecord
from .agents.deliberation.simulation import (
    DeliberationResult as DeliberationResult,
    deliberate as deliberate,
)
from .agents.negotiation.public_record import NegotiationRecord as NegotiationRecord
from .agents.negotiation.simulation import Negotiation as Negotiation, negotiate as negotiate
from .agents.pdgp.inquiry import Doubt as Doubt, Inquiry as Inquiry
from .agents.pdgp.public_record import PdgpRecord as PdgpRecord
from .agents.pdgp.simulation import Simulation as Simulation, simulate as simulate
from .agents.pdgp.strategies import STRATEGIES as STRATEGIES
from .agents.runner import Player as Player, PublicRecord as PublicRecord
from .agents.scenario_dialogues import ProposalResult as ProposalResult
from .client.connection import (
    Client as Client,
    RefereeError as RefereeError,
    create_dialogue as create_dialogue,
    replace_token as replace_token,
)
from .client.playing import join as join
from .critique.critics import proposals as proposals
from .critique.examination import Examination as Examination
from .critique.findings import (
    Finding as Finding,
    Force as Force,
    Point as Point,
    Question as Question,
    Standing as Standing,
)
from .critique.proposals import Proposal as Proposal
from .critique.questions.catalogue import (
    question as question,
    questions as questions,
    register_question as register_question,
)
from .dialogue.acts import Act as Act
from .dialogue.audit.desiderata import Audit as Audit
from .dialogue.checking import Check as Check
from .dialogue.protocol import (
    Bounds as Bounds,
    Header as Header,
    Protocol as Protocol,
    Reader as Reader,
    Reply as Reply,
    Violation as Violation,
)
from .dialogue.referee import (
    Condition as Condition,
    Referee as Referee,
    Refusal as Refusal,
    Rule as Rule,
    needs as needs,
)
from .dialogue.registry import protocol as protocol, register_protocol as register_protocol
from .dialogue.signatures import Signature as Signature
from .dialogue.terms import Term as Term, parse_term as parse_term
from .dialogue.transcripts import (
    Transcript as Transcript,
    format_transcript as format_transcript,
    parse_transcript as parse_transcript,
    read_transcript as read_transcript,
)
from .evaluation.acceptance import Ruling as Ruling, Verdict as Verdict
from .evaluation.compiler import Compilation as Compilation
from .evaluation.compromise import Compromise as Compromise
from .evaluation.debate import (
    Debate as Debate,
    compile_debate as compile_debate,
    compile_scenario as compile_scenario,
    critique_scenario as critique_scenario,
)
from .evaluation.explanations import (
    Explanation as Explanation,
    explain_argument as explain_argument,
    explain_plan as explain_plan,
)
from .evaluation.ranking import Ranked as Ranked
from .evaluation.verdicts import (
    Evaluation as Evaluation,
    Judgement as Judgement,
    Opinion as Opinion,
    evaluate as evaluate,
    evaluate_debate as evaluate_debate,
)
from .experiments.bench import Benchmark as Benchmark, Row as Row, bench as bench
from .experiments.journey import (
    JourneyRun as JourneyRun,
    journey_experiment as journey_experiment,
    journey_scenario as journey_scenario,
)
from .experiments.scenarios import Recipe as Recipe
from .experiments.sweeps import SweepRun as SweepRun, sweep as sweep
from .formats import (
    format_framework as format_framework,
    parse_framework as parse_framework,
    read_framework as read_framework,
    write_framework as write_framework,
)
from .formats.objects import (
    from_networkx as from_networkx,
    from_pyarg as from_pyarg,
    to_networkx as to_networkx,
    to_pyarg as to_pyarg,
)
from .management.building import build_plan as build_plan
from .management.observations import Observation as Observation
from .management.plans import ManagedPlan as ManagedPlan, manage as manage
from .management.reopening import put_to_agents as put_to_agents
from .management.structure import (
    Structure as Structure,
    load_structure as load_structure,
    read_structure as read_structure,
    save_structure as save_structure,
    structure_of as structure_of,
)
from .management.updates import Repair as Repair, Update as Update, update as update
from .planning.pddl.domains import parse_domain as parse_domain, read_domain as read_domain
from .planning.pddl.plan_files import parse_plan as parse_plan, read_plan as read_plan
from .planning.pddl.plans import Plan as Plan, Step as Step
from .planning.pddl.problems import parse_problem as parse_problem, read_task as read_task
from .planning.pddl.tasks import Domain as Domain, Task as Task
from .planning.pddl.unified import (
    plan_from_unified_planning as plan_from_unified_planning,
    task_from_unified_planning as task_from_unified_planning,
)
from .planning.planners.asking import FoundPlans as FoundPlans, find_plans as find_plans
from .planning.validation.faults import Fault as Fault
from .planning.validation.runs import Run as Run, Support as Support
from .planning.validation.validator import validate as validate, validate_plan as validate_plan
from .proposing.conflicts import Conflict as Conflict
from .proposing.proposals import (
    Proposed as Proposed,
    SearchOutcome as SearchOutcome,
    propose as propose,
)
from .protocols.deliberation.moves import Speech as Speech, SpeechAct as SpeechAct
from .protocols.deliberation.outcome import reply_framework as reply_framework
from .protocols.deliberation.state import Deliberation as Deliberation
from .protocols.deliberation.syntax import parse_speech as parse_speech
from .protocols.jobs import audit as audit, check_transcript as check_transcript, hear as hear
from .protocols.negotiation.moves import Deal as Deal
from .protocols.negotiation.state import NegotiationState as NegotiationState
from .protocols.pdgp.hearing.verdicts import Hearing as Hearing
from .protocols.pdgp.moves import Locution as Locution, Move as Move, Stage as Stage
from .protocols.pdgp.rules import PDGP as PDGP, Menu as Menu
from .protocols.pdgp.state import Dialogue as Dialogue
from .protocols.pdgp.syntax import format_move as format_move, parse_move as parse_move
from .render.drawing import draw as draw
from .render.replies import draw_replies as draw_replies
from .render.report import private_report as private_report, report as report
from .render.structures import draw_structure as draw_structure
from .render.warrants import draw_warrant as draw_warrant
from .scenario.drafts import draft_scenario as draft_scenario, plan_for as plan_for
from .scenario.evidence import Evidence as Evidence
from .scenario.model import (
    Agent as Agent,
    Candidate as Candidate,
    Effects as Effects,
    Scenario as Scenario,
)
from .scenario.reader import parse_scenario as parse_scenario, read_scenario as read_scenario
from .scenario.writer import (
    change_scenario as change_scenario,
    format_scenario as format_scenario,
    make_scenario as make_scenario,
    scenario_data as scenario_data,
    write_scenario as write_scenario,
)
from .server.running import serve as serve
from .solving.semantics import Semantics as Semantics
from .solving.tasks import (
    Acceptance as Acceptance,
    Labelling as Labelling,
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
from .solving.values.conditions import (
    OrderCondition as OrderCondition,
    acceptance_condition as acceptance_condition,
)
from .solving.values.orders import ArgumentStatus as ArgumentStatus, survey as survey
from .support.errors import (
    InputError as InputError,
    Notice as Notice,
    PdgpError as PdgpError,
    Place as Place,
    TimeLimitError as TimeLimitError,
)
from .support.files import copy_example as copy_example, examples as examples
from .tdelp.concessions import CONCESSIONS as CONCESSIONS
from .tdelp.language import Program as Program
from .tdelp.planner.plans import PartialPlan as PartialPlan, cheapest_plan as cheapest_plan
from .tdelp.syntax import parse_program as parse_program, read_program as read_program
from .tdelp.warrant import Warrant as Warrant, warrant as warrant

__version__: str
