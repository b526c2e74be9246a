// The body of Gradio's js_on_load, which provides element, props, server and upload.
const $ = (selector, within = element) => within.querySelector(selector);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const isShown = () => element.checkVisibility(); // another tab may be in front
const [stage, frame, after] = [$("#stage"), $("#frame"), $("#after")];

let photo = null;
const untouched = () => ({ ambient: 1, ambient_color: "6500K", softness: 0, lights: [], reference: null });
let controls = { ...untouched(), lamps: [], sampling: { steps: 1, guidance: 1, seed: 0 } };
let history = []; // every finished state, the present one last
let selected = 0;

function say(text, isError = false) {
  $("#message").textContent = text;
  $("#message").classList.toggle("error", isError);
}

async function ask(call, request) {
  const reply = await server[call]({ token: photo?.token, ...request });
  if (!reply || reply.error) throw new Error(reply?.error ?? "The server did not answer.");
  return reply;
}

const reporting = (action) => async (...values) => {
  try {
    await action(...values);
  } catch (error) {
    say(error.message, true);
  }
};

// One preview is in flight at a time, and another follows if anything changed meanwhile.
let [drawing, stale] = [false, false];
const draw = reporting(async () => {
  stale = true;
  if (drawing) return;
  drawing = true;
  stage.dataset.settled = false;
  try {
    while (stale) {
      stale = false;
      const asked = photo;
      const reply = await ask("preview", { controls });
      if (asked !== photo) continue;
      after.src = reply.image;
      reply.swatches.forEach((swatch, index) => {
        $("#handles").children[index]?.style.setProperty("--swatch", swatch);
        const card = $("#lights").children[index];
        if (card && !stale) $("[name=picker]", card).value = swatch;
      });
      reply.lamp_swatches.forEach((swatch, index) => {
        const card = $("#lamps").children[index];
        if (card && !stale) $("[name=picker]", card).value = swatch;
      });
      if (!stale) $("#tint").value = reply.tint;
    }
    stage.dataset.settled = true;
  } finally {
    drawing = false;
  }
});

function showSlider(input, value, text = value) {
  input.value = value;
  input.nextElementSibling.value = text;
}

function showKelvin(input, color) {
  const kelvin = color?.endsWith("K") && parseInt(color);
  showSlider(input, kelvin || (color ? 6500 : 3400), kelvin ? color : color ? "colour" : "own");
}

function fill(list, count, make) {
  while ($(list).children.length > count) $(list).lastChild.remove();
  while ($(list).children.length < count) $(list).append(make());
}

function showLight(light, index) {
  const [card, handle] = [$("#lights").children[index], $("#handles").children[index]];
  $("strong", card).textContent = `Light ${index + 1}`;
  $("[name=on]", card).checked = light.on;
  $("[name=z]", card).max = photo.nearest_z;
  showSlider($("[name=intensity]", card), Math.log10(light.intensity), +light.intensity.toPrecision(3));
  showSlider($("[name=z]", card), light.z, light.z.toFixed(2));
  showSlider($("[name=radius]", card), light.radius, light.radius.toFixed(2));
  showKelvin($("[name=kelvin]", card), light.color);

  // A light far outside the frame waits at the stage's edge.
  const x = frame.offsetLeft + light.u * frame.offsetWidth;
  const y = frame.offsetTop + light.v * frame.offsetHeight;
  const [left, top] = [clamp(x, 18, stage.offsetWidth - 18), clamp(y, 18, stage.offsetHeight - 18)];
  Object.assign(handle.style, { left: `${left}px`, top: `${top}px` });
  handle.textContent = index + 1;
  handle.ariaLabel = `Move light ${index + 1}`;
  handle.classList.toggle("beyond", left !== x || top !== y);
  for (const node of [card, handle]) {
    node.classList.toggle("selected", index === selected);
    node.classList.toggle("off", !light.on);
  }
}

function show() {
  const count = controls.lights.length;
  fill("#lights", count, () => $("#blank .light").cloneNode(true));
  fill("#handles", count, () => document.createElement("button"));
  controls.lights.forEach(showLight);
  showSlider($("#ambient"), controls.ambient, controls.ambient.toFixed(2));
  showKelvin($("#warmth"), controls.ambient_color);
  showSlider($("#softness"), controls.softness, controls.softness.toFixed(2));
  showLamps();
  showReference();
  for (const [name, value] of Object.entries(controls.sampling)) showSlider($(`[name=${name}]`), value);
  $("[name=seed]").disabled = controls.sampling.steps === 1;
  $("#count").textContent = `${count} of ${props.max_lights}`;
  $("#undo").disabled = history.length < 2;
}

function changed() {
  say("");
  if (!tool) sheet.hidden = true;
  show();
  draw();
}

function finished() {
  const state = JSON.stringify(controls);
  if (state !== history.at(-1)) history.push(state);
  changed();
}

function undo() {
  if (history.length < 2) return;
  history.pop();
  controls = JSON.parse(history.at(-1));
  useTool(null);
  changed();
}

function usePreset(name) {
  Object.assign(controls, untouched(), structuredClone(photo.presets[name]));
  if (!name) for (const lamp of controls.lamps) Object.assign(lamp, { on: lamp.lit, level: 1, color: null });
  selected = 0;
  finished();
}

let opening = 0;
const open = reporting(async (name, fetchPhoto) => {
  const turn = ++opening;
  stage.ariaBusy = true;
  say("Reading the photo's shape and light…");
  try {
    const opened = await fetchPhoto();
    if (turn !== opening) return;
    photo = { ...opened, name };
    frame.style.setProperty("--aspect", photo.width / photo.height);
    after.src = $("#before").src = photo.original;
    history = [];
    controls.lamps = photo.lamps;
    useTool(null);
    usePreset(photo.preset);
    if (photo.lamps.length) say("Switch this room's lamps in the panel.");
    else if (!photo.preset) say(`Click the photo to add a light${photo.spots.length ? ", or a ringed lamp to switch it" : ""}.`);
  } finally {
    if (turn === opening) stage.ariaBusy = false;
  }
});
const openExample = (name) => open(name, () => ask("open_example", { name }));
const openFile = (file) =>
  open(file.name.replace(/\.\w+$/, ""), async () => ask("open_upload", { path: await uploaded(file), replaces: photo?.token }));

async function uploaded(file) {
  if (file.size > props.max_upload_mb * 2 ** 20) throw new Error(`${file.name} is over ${props.max_upload_mb} MB.`);
  return (await upload(file)).path;
}

const addLight = reporting(async (place) => {
  const asked = photo;
  const light = await ask("add_light", place);
  if (asked !== photo) return;
  if (controls.lights.length >= props.max_lights) throw new Error(`There is room for ${props.max_lights} lights. Delete one first.`);
  // A first light has little to show against the photo's full light.
  if (!controls.lights.length && controls.ambient === 1) controls.ambient = 0.5;
  selected = controls.lights.push(light) - 1;
  finished();
  $("#lights").lastChild.scrollIntoView({ block: "nearest", container: "nearest" });
});

function placeOf(event) {
  const [box, bounds] = [frame.getBoundingClientRect(), stage.getBoundingClientRect()];
  return {
    u: (clamp(event.clientX, bounds.left, bounds.right) - box.left) / box.width,
    v: (clamp(event.clientY, bounds.top, bounds.bottom) - box.top) / box.height,
  };
}

function select(node) {
  selected = [...node.parentNode.children].indexOf(node);
  show();
  return controls.lights[selected];
}

function removeLight(node) {
  select(node);
  controls.lights.splice(selected, 1);
  finished();
}

after.onclick = (event) => (tool === "pick" ? pickLamp : addLight)(placeOf(event));
$("#add").onclick = () => addLight({ u: 0.2 + ((0.6 * controls.lights.length) % 0.7), v: 0.25 });
$("#handles").onpointerdown = ({ target: handle, pointerId }) => {
  const light = select(handle);
  $("#lights").children[selected].scrollIntoView({ block: "nearest", container: "nearest" });
  handle.setPointerCapture(pointerId);
  handle.onpointermove = (event) => {
    Object.assign(light, placeOf(event));
    changed();
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
    finished();
  };
};
$("#handles").onkeydown = (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (["Delete", "Backspace"].includes(event.key)) removeLight(event.target);
  if (!step) return;
  event.preventDefault();
  const light = select(event.target);
  light.u += 0.02 * step[0];
  light.v += 0.02 * step[1];
  finished();
};

const lightFields = {
  picker: ({ value }) => ({ color: value }),
  kelvin: ({ value }) => ({ color: `${value}K` }),
  intensity: ({ value }) => ({ intensity: 10 ** value }),
  radius: ({ value }) => ({ radius: +value }),
  z: ({ value }) => ({ z: +value, in_front: false }),
  on: ({ checked }) => ({ on: checked }),
};
const photoFields = {
  ambient: ({ value }) => ({ ambient: +value }),
  warmth: ({ value }) => ({ ambient_color: `${value}K` }),
  tint: ({ value }) => ({ ambient_color: value }),
  softness: ({ value }) => ({ softness: +value }),
};
$("aside").oninput = ({ target }) => {
  if (target.id in photoFields) Object.assign(controls, photoFields[target.id](target));
  else if (target.closest("#sampling")) controls.sampling[target.name] = +target.value;
  else if (target.closest(".light")) {
    const fields = lightFields[target.name](target); // read first: selecting redraws the inputs
    Object.assign(select(target.closest(".light")), fields);
  } else return;
  changed();
};
$("aside").onchange = finished;
$("#lights").onclick = ({ target }) => {
  if (target.name === "delete") removeLight(target.closest(".light"));
};
$("#presets").onclick = ({ target }) => photo && target.matches("button") && usePreset(target.dataset.name);
$("#examples").onclick = ({ target }) => target.closest("button") && openExample(target.closest("button").dataset.name);
$("#undo").onclick = undo;
document.addEventListener("keydown", ({ ctrlKey, metaKey, key, target }) => (ctrlKey || metaKey) && key === "z" && target.id !== "words" && isShown() && undo());

$("#compare").onclick = ({ target }) => {
  const comparing = target.ariaPressed !== "true";
  target.ariaPressed = comparing;
  $("#before").hidden = $("#split").hidden = !comparing;
};
$("#split").oninput = ({ target }) => frame.style.setProperty("--split", `${target.value}%`);

$("#open").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  if (target.files[0]) openFile(target.files[0]);
  target.value = "";
};
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files[0] && isShown()) openFile(event.dataTransfer.files[0]);
});

$("#download").onclick = reporting(async () => {
  const format = $("#format").value;
  const download = `${photo.name}-relit.${format}`;
  say(`Rendering ${photo.width} × ${photo.height}…`);
  const { image } = await ask("export", { controls, format });
  const href = URL.createObjectURL(await (await fetch(image)).blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  say("");
});

new ResizeObserver(show).observe(stage);
openExample(Object.keys(props.examples)[0]);
