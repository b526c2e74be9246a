// The body of Gradio's js_on_load, which provides element, props, server and upload.
const $ = (selector, within = element) => within.querySelector(selector);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const isShown = () => element.checkVisibility(); // another tab may be in front
const [stage, frame, after] = [$("#stage"), $("#frame"), $("#after")];

let photo = null;
const untouched = () => ({ ambient: 1, ambient_color: "6500K", softness: 0, exposure: 0, lights: [], reference: null });
let controls = { ...untouched(), lamps: [], sampling: { steps: 1, guidance: 1, seed: 0 } };
let history = []; // every finished state, the present one last
let selected = 0;

function say(text, isError = false) {
  $("#message").textContent = text;
  $("#message").classList.toggle("error", isError);
}

async function ask(call, request, again = true) {
  const reply = await server[call]({ token: photo?.token, ...request });
  if (reply?.expired && again && photo.file && !request.path) {
    // The server has forgotten the photo. The page still has its file, and the edit.
    const asked = photo;
    asked.token = (await ask("open_upload", { path: await uploaded(asked.file), replaces: asked.token })).token;
    return ask(call, request, false);
  }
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
  const kelvin = typeof color === "string" && color.endsWith("K") && parseInt(color);
  showSlider(input, kelvin || (color ? 6500 : 3400), kelvin ? color : color ? "colour" : "own");
}

function fill(list, count, make) {
  while ($(list).children.length > count) $(list).lastChild.remove();
  while ($(list).children.length < count) $(list).append(make());
}

// What lies far outside the frame waits at the stage's edge.
function position(node, { u, v }) {
  const [x, y] = [frame.offsetLeft + u * frame.offsetWidth, frame.offsetTop + v * frame.offsetHeight];
  const [left, top] = [clamp(x, 18, stage.offsetWidth - 18), clamp(y, 18, stage.offsetHeight - 18)];
  Object.assign(node.style, { left: `${left}px`, top: `${top}px` });
  node.classList.toggle("beyond", left !== x || top !== y);
}

// Only beside the photo: under it, scrolling would move the photo from beneath a finger.
const reveal = (card) => getComputedStyle($("aside")).overflowY === "auto" && card.scrollIntoView({ block: "nearest", container: "nearest" });

function showLight(light, index) {
  const [card, handle] = [$("#lights").children[index], $("#handles").children[index]];
  $("strong", card).textContent = `Light ${index + 1}`;
  $("[name=on]", card).checked = light.on;
  $("[name=z]", card).max = photo.nearest_z;
  showSlider($("[name=intensity]", card), Math.log10(light.intensity), +light.intensity.toPrecision(3));
  showSlider($("[name=z]", card), light.z, light.z.toFixed(2));
  showSlider($("[name=radius]", card), light.radius, light.radius.toFixed(2));
  showKelvin($("[name=kelvin]", card), light.color);

  showKind(light, card);
  position(handle, light);
  handle.textContent = index + 1;
  handle.ariaLabel = `Move light ${index + 1}`;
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
  showSlider($("#exposure"), controls.exposure, controls.exposure.toFixed(2));
  showTarget();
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

const addLight = reporting(async (place) => {
  const asked = photo;
  const light = await ask("add_light", place);
  if (asked !== photo) return;
  if (controls.lights.length >= props.max_lights) throw new Error(`There is room for ${props.max_lights} lights. Delete one first.`);
  // A first light has little to show against the photo's full light.
  if (!controls.lights.length && controls.ambient === 1) controls.ambient = 0.5;
  selected = controls.lights.push(light) - 1;
  finished();
  reveal($("#lights").lastChild);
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
// `grab` gives the place that a node within `holder` stands for. Pointer, finger and arrow keys move it.
function draggable(holder, grab) {
  holder.addEventListener("pointerdown", ({ target: node, pointerId }) => {
    const place = grab(node);
    node.setPointerCapture(pointerId);
    node.onpointermove = (event) => {
      Object.assign(place, placeOf(event), { exact: null });
      changed();
    };
    node.onlostpointercapture = () => {
      node.onpointermove = null;
      finished();
    };
  });
  holder.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    const place = grab(event.target);
    Object.assign(place, { u: place.u + 0.02 * step[0], v: place.v + 0.02 * step[1], exact: null });
    finished();
  });
}

draggable($("#handles"), (handle) => {
  const light = select(handle);
  reveal($("#lights").children[selected]);
  return light;
});
$("#handles").onkeydown = ({ key, target }) => ["Delete", "Backspace"].includes(key) && removeLight(target);

const lightFields = {
  picker: ({ value }) => ({ color: value }),
  kelvin: ({ value }) => ({ color: `${value}K` }),
  intensity: ({ value }) => ({ intensity: 10 ** value }),
  radius: ({ value }) => ({ radius: +value }),
  z: ({ value }) => ({ z: +value, in_front: false, exact: null }),
  on: ({ checked }) => ({ on: checked }),
};
const photoFields = {
  ambient: ({ value }) => ({ ambient: +value }),
  warmth: ({ value }) => ({ ambient_color: `${value}K` }),
  tint: ({ value }) => ({ ambient_color: value }),
  softness: ({ value }) => ({ softness: +value }),
  exposure: ({ value }) => ({ exposure: +value }),
};
$("aside").oninput = ({ target }) => {
  if (target.id in photoFields) Object.assign(controls, photoFields[target.id](target));
  else if (target.closest("#sampling")) controls.sampling[target.name] = +target.value;
  else if (target.closest(".light")) {
    const { value, checked } = target; // read first: selecting redraws the inputs
    const light = select(target.closest(".light"));
    Object.assign(light, lightFields[target.name]({ value, checked }, light));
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

new ResizeObserver(show).observe(stage);
openExample(Object.keys(props.examples)[0]);
