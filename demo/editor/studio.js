// Kinds of light, and what each adds to its card. It shares editor.js's scope.
const PLAIN = { cone: null, size: null, sun: false, negative: false };
const KINDS = {
  bulb: {},
  spot: { cone: 30 },
  softbox: { size: [1, 1.5] },
  sun: { sun: true, intensity: 1.2, radius: 0.05 },
  negative: { negative: true, intensity: 2, radius: 1, color: "6500K" },
};
const kindOf = (light) => (light.size ? "softbox" : light.cone ? "spot" : light.sun ? "sun" : light.negative ? "negative" : "bulb");

Object.assign(lightFields, {
  // A sun's and a flag's intensity mean something else, so a lamp does not inherit them.
  kind: ({ value }, light) => ({ ...PLAIN, ...((light.sun || light.negative) && { intensity: 3, radius: 0.15 }), ...structuredClone(KINDS[value]) }),
  only: ({ value }) => ({ only: value || null }),
  cone: ({ value }) => ({ cone: +value }),
  feather: ({ value }) => ({ feather: +value }),
  width: ({ value }, { size }) => ({ size: [+value, size[1]] }),
  height: ({ value }, { size }) => ({ size: [size[0], +value] }),
});

function showKind(light, card) {
  $("[name=kind]", card).value = kindOf(light);
  $("[name=only]", card).value = light.only ?? "";
  const values = { cone: light.cone, feather: light.cone && light.feather, width: light.size?.[0], height: light.size?.[1] };
  for (const [name, value] of Object.entries(values)) {
    const input = $(`[name=${name}]`, card);
    input.parentNode.hidden = typeof value !== "number";
    if (!input.parentNode.hidden) showSlider(input, value, name === "cone" ? `${Math.round(value)}°` : value.toFixed(2));
  }
  $("[name=radius]", card).parentNode.hidden = !!light.size;
}

function showTarget() {
  const light = controls.lights[selected];
  $("#target").hidden = !(light?.cone || light?.size);
  if (!$("#target").hidden) position($("#target"), light.target);
}

draggable($("#target"), () => controls.lights[selected].target);
