// What ipywidgets cannot do from Python. Each part acts inside an explorer only.
if (!window.sensorykitGuards) {
  window.sensorykitGuards = true;

  // A letter typed on a list or a button would go to JupyterLab, where "m" makes the cell Markdown.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".sk-explorer *")) target.dataset.lmSuppressShortcuts = "true";
  });

  // Python takes a private file out of the page as soon as it has been downloaded.
  document.addEventListener("click", ({ target }) => {
    const app = target.closest(".sk-private a")?.closest(".sk-explorer");
    app?.querySelector(".sk-taken").click();
  });

  // Jupyter's server drops the connection at a message of over 10 MiB, before the kernel hears of
  // it. The upload button keeps its file input to itself, so it is caught as the button clicks it.
  document.addEventListener(
    "click",
    ({ target }) => {
      const app = target.closest(".sk-explorer .widget-upload")?.closest(".sk-explorer");
      if (!app) return;
      const refuseLarge = (change) => {
        if ([...change.target.files].reduce((sum, file) => sum + file.size, 0) <= 1e7) return;
        change.stopImmediatePropagation();
        app.querySelector(".sk-too-large").click();
      };
      HTMLInputElement.prototype.click = function () {
        this.addEventListener("change", refuseLarge, { capture: true, once: true });
        HTMLElement.prototype.click.call(this);
      };
      setTimeout(() => delete HTMLInputElement.prototype.click);
    },
    true,
  );
}

// Python hears of each page that shows this explorer. Its button may be drawn a moment later.
const announce = () => {
  const button = this.closest(".sk-explorer")?.querySelector(".sk-shown");
  if (button) button.click();
  else if (this.isConnected) setTimeout(announce, 100);
};
announce();
