// Files that go to the server and come from it. It shares editor.js's scope.
const stem = (file) => file.name.replace(/\.\w+$/, "");

async function uploaded(file) {
  if (file.size > props.max_upload_mb * 2 ** 20) throw new Error(`${file.name} is over ${props.max_upload_mb} MB.`);
  // A random prefix keeps two visitors' copies of one file apart.
  const salt = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return (await upload(new File([file], `${salt}-${file.name.slice(-50)}`))).path;
}

function openFile(file) {
  if (/\.json5?$/i.test(file.name)) return loadEdit(file);
  return open(stem(file), async () => ({ ...(await ask("open_upload", { path: await uploaded(file), replaces: photo?.token })), file }));
}

async function download(call, request, name, doing) {
  const button = document.activeElement.closest("button");
  if (button?.ariaBusy === "true") return;
  button?.setAttribute("aria-busy", true);
  say(doing);
  try {
    const { file } = await ask(call, { controls, ...request });
    const { root, api_prefix } = window.gradio_config;
    const reply = await fetch(`${root}${api_prefix}/file=${encodeURI(file)}`);
    if (!reply.ok) throw new Error("The download failed. Try it again.");
    const href = URL.createObjectURL(await reply.blob()); // so that it takes the name given here
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    say("");
  } finally {
    button?.removeAttribute("aria-busy");
  }
}

const loadEdit = reporting(async (file) => {
  const asked = photo;
  say("Reading the edit…");
  const loaded = await ask("load_edit", { path: await uploaded(file) });
  if (asked !== photo) return;
  [controls, selected] = [loaded, 0];
  useTool(null);
  finished();
});

for (const [button, input, use] of [["#open", "#file", openFile], ["#load-edit", "#edit-file", loadEdit]]) {
  $(button).onclick = () => $(input).click();
  $(input).onchange = (event) => {
    event.stopPropagation();
    if (event.target.files[0]) use(event.target.files[0]);
    event.target.value = "";
  };
}
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files[0] && isShown()) openFile(event.dataTransfer.files[0]);
});

$("#download").onclick = reporting(() => {
  const format = $("#format").value;
  const name = format === "layers" ? `${photo.name}-layers.exr` : `${photo.name}-relit.${format}`;
  return download("export", { format }, name, `Rendering ${photo.width} × ${photo.height}…`);
});
$("#save-edit").onclick = reporting(() => download("save_edit", {}, `${photo.name}-edit.json`, "Saving…"));
$("#films").onclick = reporting(({ target: { dataset: { format } } }) => {
  const light = clamp(selected, 0, Math.max(controls.lights.length - 1, 0));
  return format && download("sweep", { format, light }, `${photo.name}-sweep.${format}`, `Filming light ${light + 1} as it circles…`);
});
