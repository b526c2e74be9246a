// Light borrowed from words, a photo or a map. It shares editor.js's scope.
const card = $("#reference");

function showReference() {
  const { reference } = controls;
  card.hidden = !reference;
  if (!reference) return;
  $("img", card).src = reference.ball;
  $("strong", card).textContent = $("strong", card).title = reference.name;
  $("[name=sky]", card).checked = reference.sky;
  $("[name=sky]", card).parentNode.hidden = !photo.has_sky;
  showSlider($("[name=strength]", card), reference.strength, `${Math.round(100 * reference.strength)}%`);
  showSlider($("[name=rotation]", card), reference.rotation, `${reference.rotation}°`);
}

function useReference(reference) {
  // A preset's lights would hide it. Lights that the visitor has placed stay.
  const isPreset = Object.values(photo.presets).some(({ lights }) => JSON.stringify(lights) === JSON.stringify(controls.lights));
  const kept = { sky: controls.reference?.sky ?? false };
  Object.assign(controls, untouched(), { exposure: controls.exposure, lights: isPreset ? [] : controls.lights });
  controls.reference = { strength: 1, rotation: 0, ...kept, ...reference };
  finished();
}

let choosing = 0;
const chooseReference = reporting(async (request) => {
  const turn = ++choosing;
  say("Reading the light…");
  const reference = await ask("open_reference", await request());
  if (turn === choosing) useReference(reference);
});
const chooseFile = (file) => chooseReference(async () => ({ path: await uploaded(file) }));

const makeEditable = reporting(async () => {
  const asked = JSON.stringify([photo.token, controls]);
  say("Fitting lights…");
  const fitted = await ask("make_editable", { controls });
  if (asked !== JSON.stringify([photo.token, controls])) return;
  const lights = [...controls.lights, ...fitted.lights];
  if (lights.length > props.max_lights) throw new Error(`There is room for ${props.max_lights} lights. Delete some first.`);
  selected = controls.lights.length;
  Object.assign(controls, fitted, { lights });
  finished();
});

$("#describe").onsubmit = (event) => {
  event.preventDefault();
  chooseReference(() => ({ text: $("#words").value || $("#words").placeholder }));
};
$("#borrow-file").onclick = () => $("#reference-file").click();
$("#reference-file").onchange = (event) => {
  event.stopPropagation();
  if (event.target.files[0]) chooseFile(event.target.files[0]);
  event.target.value = "";
};
$("#words").onchange = (event) => event.stopPropagation();
$("#borrowing").ondrop = (event) => {
  event.preventDefault();
  event.stopPropagation();
  if (event.dataTransfer.files[0]) chooseFile(event.dataTransfer.files[0]);
};
card.oninput = ({ target }) => {
  controls.reference[target.name] = target.name === "sky" ? target.checked : +target.value;
  changed();
};
$("[name=editable]", card).onclick = makeEditable;
$("[name=delete]", card).onclick = () => {
  controls.reference = null;
  finished();
};
document.addEventListener("reference", ({ detail }) => photo && useReference(detail));
