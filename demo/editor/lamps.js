// The photo's own lamps: picking, painting and switching them. It shares editor.js's scope.
const sheet = $("#sheet");
const pen = sheet.getContext("2d");
let tool = null; // "pick", "brush" or "eraser"
let painted = null; // the index of the lamp under the brush, or null for a new one

async function showMask(lamp) {
  const image = lamp && Object.assign(new Image(), { src: lamp.mask });
  await image?.decode();
  Object.assign(sheet, { width: after.naturalWidth, height: after.naturalHeight });
  pen.fillRect(0, 0, sheet.width, sheet.height);
  if (image) pen.drawImage(image, 0, 0, sheet.width, sheet.height);
  sheet.hidden = false;
}

function useTool(name, index = null) {
  [tool, painted] = name === tool && index === painted ? [null, null] : [name, index];
  stage.dataset.tool = tool ?? "";
  sheet.hidden = true;
  if (tool && tool !== "pick") showMask(controls.lamps[painted]);
  show();
  say({ pick: "Click a lamp in the photo.", brush: "Paint over the lamp's shade and bulb.", eraser: "Rub out what is not the lamp." }[tool] ?? "");
}

function showLamps() {
  fill("#lamps", controls.lamps.length, () => $("#blank .lamp").cloneNode(true));
  controls.lamps.forEach((lamp, index) => {
    const card = $("#lamps").children[index];
    $("strong", card).textContent = `Lamp ${index + 1}`;
    $("[name=on]", card).checked = lamp.on;
    $("[name=lit]", card).checked = lamp.lit;
    $("[name=level]", card).max = lamp.lit ? 2 : 1;
    $("[name=own]", card).disabled = !lamp.color;
    showSlider($("[name=level]", card), lamp.level, `${Math.round(100 * lamp.level)}%`);
    showKelvin($("[name=kelvin]", card), lamp.color);
    for (const name of ["brush", "eraser"]) $(`[name=${name}]`, card).ariaPressed = tool === name && painted === index;
    card.classList.toggle("off", !lamp.on);
  });
  $("#pick").ariaPressed = tool === "pick";
  $("#paint").ariaPressed = tool === "brush" && painted === null;
  $("#nib").hidden = !tool || tool === "pick";

  const spots = tool ? [] : (photo?.spots ?? []).filter((spot, index) => !controls.lamps.some((lamp) => lamp.spots.includes(index)));
  fill("#spots", spots.length, () => $("#blank .spot").cloneNode(true));
  spots.forEach(([u, v], index) => {
    const marker = $("#spots").children[index];
    Object.assign(marker.style, { left: `${100 * u}%`, top: `${100 * v}%` });
    marker.onclick = () => pickLamp({ u, v });
  });
}

async function addLamp(call, request) {
  if (controls.lamps.length >= props.max_lamps) throw new Error(`There is room for ${props.max_lamps} lamps. Delete one first.`);
  const asked = photo;
  const lamp = await ask(call, request);
  if (asked !== photo) return;
  controls.lamps.push(lamp);
  if (tool === "brush") painted = controls.lamps.length - 1;
  finished();
  await showMask(lamp);
  reveal($("#lamps").lastChild);
}

const pickLamp = reporting(async (place) => {
  useTool(null);
  say("Finding the lamp's outline…");
  await addLamp("pick_lamp", place);
});

// Strokes are sent in turn, so that a quick second one refines the lamp that the first made.
let strokes = Promise.resolve();
const keepStroke = reporting(async (mask) => {
  if (tool !== "brush" && tool !== "eraser") return;
  const lamp = controls.lamps[painted];
  if (!lamp) return addLamp("read_mask", { mask });
  const read = await ask("read_mask", { mask });
  Object.assign(lamp, { mask: read.mask, spots: read.spots });
  finished();
});

sheet.onpointerdown = (start) => {
  const pixelOf = (event) => [placeOf(event).u * sheet.width, placeOf(event).v * sheet.height];
  const lineWidth = $("#nib input").value * Math.max(sheet.width, sheet.height);
  Object.assign(pen, { lineWidth, lineCap: "round", lineJoin: "round", strokeStyle: tool === "eraser" ? "#000" : "#fff" });
  pen.beginPath();
  pen.moveTo(...pixelOf(start));
  sheet.setPointerCapture(start.pointerId);
  sheet.onpointermove = (event) => {
    const [x, y] = pixelOf(event);
    pen.lineTo(x + 0.01, y); // a line of no length would draw nothing
    pen.stroke();
  };
  sheet.onpointermove(start);
  sheet.onlostpointercapture = () => {
    sheet.onpointermove = null;
    const mask = sheet.toDataURL();
    strokes = strokes.then(() => keepStroke(mask));
  };
};

const indexOfLamp = (node) => [...$("#lamps").children].indexOf(node.closest(".lamp"));
const lampFields = {
  picker: ({ value }) => ({ color: value, on: true }),
  kelvin: ({ value }) => ({ color: `${value}K`, on: true }),
  level: ({ value }) => ({ level: +value, on: true }),
  on: ({ checked }) => ({ on: checked }),
  lit: ({ checked }) => ({ lit: checked, on: checked, level: 1 }),
};
$("#lamps").oninput = ({ target }) => {
  Object.assign(controls.lamps[indexOfLamp(target)], lampFields[target.name](target));
  if (tool) useTool(null);
  changed();
};
$("#lamps").onclick = ({ target }) => {
  const index = indexOfLamp(target);
  if (["brush", "eraser"].includes(target.name)) return useTool(target.name, index);
  if (target.name === "own") controls.lamps[index].color = null;
  else if (target.name === "delete") controls.lamps.splice(index, 1);
  else return;
  useTool(null);
  finished();
};
$("#pick").onclick = () => useTool("pick");
$("#paint").onclick = () => useTool("brush");
$("#upload").onclick = () => $("#mask").click();
$("#mask").onchange = reporting(async (event) => {
  event.stopPropagation();
  const [file] = event.target.files;
  event.target.value = "";
  useTool(null);
  if (file) await addLamp("read_mask", { path: await uploaded(file) });
});
document.addEventListener("keydown", (event) => event.key === "Escape" && useTool(null));
