(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("explorer-data").textContent);
  const slider = byId("workload-slider");
  const prevalenceInput = byId("prevalence-input");
  const rows = byId("explorer").querySelectorAll("tbody tr");
  const [left, top, right, bottom] = data.frame;
  const statedPercent = Number((100 * data.prevalence).toPrecision(3));

  const count = (value) =>
    Math.max(0, value).toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });
  function decimal(value) {
    const gap = Math.min(value, 1 - value);
    const places = gap > 1e-9 ? Math.ceil(-Math.log10(gap)) + (value < 0.5) : 0;
    return value.toFixed(Math.max(3, places));
  }

  // For each model, a function that moves its ring on the given chart.
  function rings(name) {
    const chart = byId("chart-" + name);
    const { width, height } = chart.viewBox.baseVal;
    return data.colours.map((colour) => {
      const ring = chart.appendChild(document.createElementNS(chart.namespaceURI, "circle"));
      ring.setAttribute("class", "ring");
      ring.setAttribute("r", 6);
      ring.setAttribute("stroke", colour);
      return (x, y) => {
        const across = x / chart.dataset.right;
        ring.setAttribute("cx", left + across * (width - left - right));
        ring.setAttribute("cy", height - bottom - y * (height - top - bottom));
        ring.setAttribute("visibility", across > 1 + 1e-9 ? "hidden" : "visible");
      };
    });
  }
  const [onPrecision, onRoc, onZoomed] = ["precision_recall", "roc", "roc_zoomed"].map(rings);

  function update() {
    const at = slider.valueAsNumber;
    const typed = prevalenceInput.valueAsNumber;
    const usable = typed > 0 && typed < 100;
    prevalenceInput.setAttribute("aria-invalid", !usable);
    const prevalence = usable && typed !== statedPercent ? typed / 100 : data.prevalence;
    const cases = prevalence * data.population;
    const negatives = data.population - cases;
    byId("workload-shown").textContent = count(data.workloads[at]);
    slider.setAttribute("aria-valuetext", count(data.workloads[at]) + " alerts");

    data.models.forEach((stops, model) => {
      const recall = stops.tp[at] / (data.prevalence * data.population);
      const fpr = stops.fp[at] / ((1 - data.prevalence) * data.population);
      const [tp, fp] = [recall * cases, fpr * negatives];
      const precision = tp / (tp + fp);
      const counts = [tp + fp, tp, cases - tp, fp, negatives - fp].map(count);
      const cells = [stops.threshold[at], ...counts, decimal(precision), decimal(recall)];
      rows[model].querySelectorAll("td").forEach((cell, column) => {
        cell.textContent = cells[column];
      });
      onPrecision[model](recall, precision);
      onRoc[model](fpr, recall);
      onZoomed[model](fpr, recall);
    });
  }

  function reset() {
    slider.value = data.start;
    prevalenceInput.value = statedPercent;
    update();
  }

  slider.max = data.workloads.length - 1;
  slider.addEventListener("input", update);
  prevalenceInput.addEventListener("input", update);
  byId("explorer-reset").addEventListener("click", reset);
  reset();
  byId("explorer").hidden = false;
})();
