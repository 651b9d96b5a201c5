(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("explorer-data").textContent);
  const { words } = data;
  const slider = byId("workload-slider");
  const workloadInput = byId("workload-input");
  const prevalenceInput = byId("prevalence-input");
  const rows = byId("explorer").querySelectorAll("tbody tr");
  const statedPercent = Number((100 * data.prevalence).toPrecision(3));
  const hasOperatingPoints = data.models[0].operating !== null;

  // What the table shows. A stop of null is each model's own operating point.
  let stop, prevalence;

  const count = (value) =>
    Math.max(0, value).toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });
  function decimal(value) {
    if (Number.isNaN(value)) return "n/a";
    const gap = Math.min(value, 1 - value);
    const places = gap > 1e-9 ? Math.ceil(-Math.log10(gap)) + (value < 0.5) : 0;
    return value.toFixed(Math.max(3, places));
  }

  // Commas only part thousands, so that "1,5" is refused and not read as 15.
  function numberIn(text) {
    const plain = /^([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?(e-?\d+)?$/.test(text.trim());
    return plain ? parseFloat(text.replaceAll(",", "")) : NaN;
  }

  // For each model, a function that moves its ring on each of the named charts.
  function rings(names) {
    const drawn = names.filter((name) => byId("chart-" + name));
    return data.models.map(({ colour }) => {
      const marks = drawn.map((name) => {
        const chart = byId("chart-" + name);
        const ring = chart.appendChild(document.createElementNS(chart.namespaceURI, "circle"));
        ring.setAttribute("class", "ring");
        ring.setAttribute("r", 6);
        ring.setAttribute("stroke", colour);
        return [ring, data.axes[name]];
      });
      return (x, y) => marks.forEach(([ring, axes]) => place(ring, pixel(axes.x, x), pixel(axes.y, y)));
    });
  }
  function pixel([low, high, first, last], value) {
    const along = (value - low) / (high - low);
    return along >= -1e-9 && along <= 1 + 1e-9 ? first + along * (last - first) : null;
  }
  function place(ring, x, y) {
    ring.setAttribute("visibility", x === null || y === null ? "hidden" : "visible");
    ring.setAttribute("cx", x ?? 0);
    ring.setAttribute("cy", y ?? 0);
  }
  const onPrecision = rings(["precision_recall", "precision_recall_corner"]);
  const onRoc = rings(["roc", "roc_zoomed", "roc_corner"]);

  function show() {
    const cases = prevalence * data.population;
    const negatives = data.population - cases;
    slider.value = stop ?? data.start;
    slider.setAttribute("aria-valuetext", shown());
    data.models.forEach((model, at) => {
      const [threshold, found, falseAlerts] = stop === null ? model.operating : model.stops[stop];
      const recall = found / (data.prevalence * data.population);
      const fpr = falseAlerts / ((1 - data.prevalence) * data.population);
      const [tp, fp] = [recall * cases, fpr * negatives];
      const counts = [tp + fp, tp, cases - tp, fp, negatives - fp].map(count);
      const cells = [threshold, ...counts, decimal(tp / (tp + fp)), decimal(recall)];
      rows[at].querySelectorAll("td").forEach((cell, column) => {
        cell.textContent = cells[column];
      });
      // The curves are drawn at the stated prevalence, and the rings stay on them.
      onPrecision[at](recall, found / (found + falseAlerts));
      onRoc[at](fpr, recall);
    });
  }

  const shown = () =>
    stop === null ? "each model at its operating point" : `${count(data.workloads[stop])} ${words.alerts}`;

  function explain(input, note, isUsable = true) {
    input.setAttribute("aria-invalid", !isUsable);
    byId(input.getAttribute("aria-describedby")).textContent = note;
  }

  function goTo(chosen) {
    stop = chosen;
    const alerts = data.models.map(({ operating }) =>
      count(stop === null ? operating[1] + operating[2] : data.workloads[stop]),
    );
    workloadInput.value = new Set(alerts).size === 1 ? alerts[0] : "";
    explain(workloadInput, `Showing ${shown()}.`);
    show();
  }

  function readWorkload() {
    const typed = numberIn(workloadInput.value);
    if (!(typed > 0 && typed <= Math.ceil(data.population))) {
      const limits = `above 0 and at most ${count(data.population)}`;
      explain(workloadInput, `Type a number of ${words.alerts} ${limits}. Still showing ${shown()}.`, false);
      return;
    }
    const distances = data.workloads.map((workload) => Math.abs(workload - typed));
    stop = distances.indexOf(Math.min(...distances));
    const nearest = distances[stop] > 1e-9 * typed ? `, the nearest ${words.workload} in this report` : "";
    explain(workloadInput, `Showing ${shown()}${nearest}.`);
    show();
  }

  function readPrevalence() {
    const typed = numberIn(prevalenceInput.value.replace(/%\s*$/, ""));
    if (!(typed > 0 && typed < 100)) {
      const kept = `Still using ${Number((100 * prevalence).toPrecision(3))}%.`;
      explain(prevalenceInput, `Type a ${words.prevalence} above 0 and below 100. ${kept}`, false);
      return;
    }
    const isStated = typed === statedPercent;
    prevalence = isStated ? data.prevalence : typed / 100;
    const restated = `The table shows what the same ${words.thresholds} would ${words.flag} at ${typed}%.`;
    explain(prevalenceInput, isStated ? "" : restated);
    show();
  }

  function reset() {
    prevalence = data.prevalence;
    prevalenceInput.value = statedPercent;
    explain(prevalenceInput, "");
    goTo(hasOperatingPoints ? null : data.start);
  }

  slider.max = data.workloads.length - 1;
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  workloadInput.addEventListener("input", readWorkload);
  prevalenceInput.addEventListener("input", readPrevalence);
  byId("explorer-reset").addEventListener("click", reset);
  reset();
  byId("explorer").hidden = false;
})();
