// Shows one audience and one step of the dialogue. Everything shown is already in the page.
const all = (selector) => [...document.querySelectorAll(selector)];

function showAudience(chosen) {
  for (const button of all("[data-choose]")) button.setAttribute("aria-pressed", button.dataset.choose === chosen);
  for (const panel of all("[data-audience]")) panel.hidden = panel.dataset.audience !== chosen;
}
for (const button of all("[data-choose]")) button.addEventListener("click", () => showAudience(button.dataset.choose));
showAudience("0");

const moves = all("#moves li");
let step = 0;
function showStep(wanted) {
  step = Math.max(0, Math.min(moves.length - 1, wanted));
  moves.forEach((move, index) => move.setAttribute("aria-current", index === step));
  all("[data-step]").forEach((panel, index) => (panel.hidden = index !== step));
  moves[step].parentElement.scrollTop = moves[step].offsetTop - 120;
}
if (moves.length) {
  moves.forEach((move, index) => move.addEventListener("click", () => showStep(index)));
  document.getElementById("back").addEventListener("click", () => showStep(step - 1));
  document.getElementById("next").addEventListener("click", () => showStep(step + 1));
  showStep(0);
}
