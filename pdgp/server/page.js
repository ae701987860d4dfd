// The referee works everything out, and sends its views as escaped HTML. This only shows them.
const $ = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const quoted = (name) => `"${name.replace(/["\\]/g, "\\$&")}"`;
const link = (dialogue, token) => `#${new URLSearchParams({ dialogue, token })}`;

function complain(error) {
  $("problem").hidden = !error;
  $("problem").textContent = error ? [error.message, error.rule && `(${error.rule})`, error.hint].filter(Boolean).join(" ") : "";
}

async function request(path, token, body) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers });
  if (!response.ok) throw { ...(await response.json()), status: response.status };
  return response;
}
const ask = async (...given) => (await request(...given)).json();

function onSubmit(id, action) {
  $(id).onsubmit = (event) => {
    event.preventDefault();
    complain();
    action(Object.fromEntries(new FormData($(id)))).catch(complain);
  };
}

// A dialogue

async function follow(dialogue, token) {
  const path = `dialogues/${encodeURIComponent(dialogue)}`;
  const [state, { questions }] = await Promise.all([ask(path, token), ask("questions")]);
  let seen = 0;
  $("title").textContent = `${dialogue}, as ${state.agent}`;
  $("dialogue").hidden = false;

  const play = async (move) => {
    complain();
    await ask(`${path}/moves`, token, { move });
    $("blanks").hidden = true;
    $("typed").reset();
  };
  const field = (name) =>
    name.startsWith("CQ")
      ? make("label", {}, "question", make("select", { name }, ...questions.map((q) => make("option", { value: q.id, selected: q.id === name }, `${q.id} ${q.wording}`))))
      : make("label", {}, name.replace(/\d/g, "").toLowerCase(), make("input", { name, required: true }));
  const pick = ({ move, blanks }) => {
    if (!blanks.length) return play(move).catch(complain);
    $("draft").textContent = move;
    $("fields").replaceChildren(...blanks.map(field));
    $("blanks").hidden = false;
    $("fields").querySelector("input, select").focus();
    const term = (text) => (/^[\w-]+$|[("~]/.test(text.trim()) ? text : quoted(text.trim()));
    onSubmit("blanks", (filled) => play(move.replace(new RegExp(`\\b(${blanks.join("|")})\\b`, "g"), (blank) => term(filled[blank]))));
  };
  const label = (offer) => (offer.blanks.length ? `${offer.move}…` : offer.sentence);
  const refresh = async () => {
    const [view, { legal_moves }] = await Promise.all([ask(`${path}/view?after=${seen}`, token), ask(`${path}/legal-moves`, token)]);
    seen += view.moves.length;
    $("moves").insertAdjacentHTML("beforeend", view.moves.join(""));
    $("moves").scrollTop = $("moves").scrollHeight;
    $("standing").innerHTML = view.standing;
    $("offers").replaceChildren(...legal_moves.map((offer) => make("button", { onclick: () => pick(offer) }, label(offer))));
    if (seen < view.count) await refresh();
  };
  onSubmit("typed", ({ move }) => play(move));
  $("pass").onclick = () => ask(`${path}/passes`, token, { after: seen }).catch(complain);
  $("save").onclick = async () => {
    const text = await (await request(`${path}/transcript`, token)).blob();
    make("a", { href: URL.createObjectURL(text), download: `${dialogue}.dialogue` }).click();
  };

  for (;;) {
    try {
      await refresh();
      // EventSource cannot send a token, so the stream is read by hand. Any event means look again.
      const events = (await request(`${path}/events?after=${seen}`, token)).body.pipeThrough(new TextDecoderStream()).getReader();
      if (!$("problem").hidden) complain();
      for (let part; !(part = await events.read()).done; ) if (part.value !== ":\n\n") await refresh();
    } catch {
      complain({ message: "The referee cannot be reached. Trying again." });
    }
    await new Promise((resume) => setTimeout(resume, 1000));
  }
}

// The lobby

const seats = (id, tokens) =>
  Object.entries(tokens).map(([agent, own]) => make("li", {}, make("a", { href: link(id, own), target: "_blank" }, `Play as ${agent}`), `, or give ${agent} the token ${own}`));

async function lobby(token) {
  $("lobby").hidden = false;
  const form = $("create").elements;
  form.protocol.onchange = () => ($("goal").hidden = form.protocol.value === "pdgp");
  onSubmit("enter", async (given) => (location.hash = link(given.dialogue, given.token.trim())));
  onSubmit("admin", (given) => lobby(given.token));
  onSubmit("create", async ({ id, agents, protocol, goal }) => {
    const settings = protocol === "pdgp" ? {} : { goal };
    const { tokens } = await ask("dialogues", token, { id, agents: agents.split(",").map((name) => name.trim()), protocol, settings });
    $("links").replaceChildren(...seats(id, tokens));
  });
  onSubmit("replace", async ({ dialogue, agent }) => {
    const { tokens } = await ask(`dialogues/${encodeURIComponent(dialogue)}/tokens`, token, { agent: agent.trim() });
    $("replaced").replaceChildren(...seats(dialogue, tokens));
  });
  try {
    const { dialogues } = await ask("dialogues", token);
    $("known").replaceChildren(...dialogues.map(({ id }) => make("option", { value: id })));
    form.id.value = `D${dialogues.length + 1}`;
    $("admin").hidden = Boolean(token);
    $("replace").hidden = !token;
  } catch (error) {
    $("admin").hidden = error.status !== 401;
    if (token || error.status !== 401) throw error;
  }
  if (token) await explore(token);
}

// The scenario

async function explore(token) {
  const scenario = await ask("scenario", token).catch(() => null);
  if (!scenario) return;
  const list = $("values");
  let latest = 0;
  $("about").textContent = scenario.title || "Which plan is acceptable to whom";
  $("scenario").hidden = false;
  $("create").elements.agents.value ||= Object.keys(scenario.agents).join(", ");

  const judge = async () => {
    const audience = [...list.children].map((item) => `"${item.textContent}"`).join(" > ");
    const mine = ++latest;
    const view = await ask(`scenario/view?${new URLSearchParams({ audience })}`, token).catch(complain);
    if (!view || mine !== latest) return;
    $("table").innerHTML = view.table;
    $("reasons").innerHTML = view.reasons;
  };
  const show = (values) => {
    list.replaceChildren(...values.map((value) => make("li", { tabIndex: 0 }, value)));
    return judge();
  };
  list.onpointerdown = ({ target: held }) => {
    if (held.parentElement !== list) return;
    held.className = "held";
    document.onpointermove = ({ clientY }) => {
      const middle = (item) => item.getBoundingClientRect().top + item.offsetHeight / 2;
      const next = [...list.children].find((item) => item !== held && clientY < middle(item)) ?? null;
      if (next !== held.nextElementSibling) list.insertBefore(held, next) && judge();
    };
    document.onpointerup = document.onpointercancel = () => {
      held.className = "";
      document.onpointermove = null;
    };
  };
  list.onkeydown = (event) => {
    const item = event.target;
    if (event.key === "ArrowUp") item.previousElementSibling?.before(item);
    else if (event.key === "ArrowDown") item.nextElementSibling?.after(item);
    else return;
    event.preventDefault();
    item.focus();
    judge();
  };
  $("presets").replaceChildren(...Object.entries(scenario.agents).map(([name, values]) => make("button", { onclick: () => show(values) }, name)));
  await show(Object.values(scenario.agents)[0] ?? scenario.values);
}

// The token stays after the #, which a browser never sends.
window.onhashchange = () => location.reload();
const place = new URLSearchParams(location.hash.slice(1));
const started = place.has("dialogue") ? follow(place.get("dialogue"), place.get("token")) : lobby(place.get("admin"));
started.catch((error) => {
  complain(error);
  if (place.has("dialogue")) lobby();
});
