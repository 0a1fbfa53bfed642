import { button, byId, element } from '../../dom.js';
import { _ } from '../../i18n.js';
import { KINDS } from './scene.js';

/** @import { Scene, Variable } from './scene.js' */

/**
 * @param {Variable} variable
 * @param {() => void} onChange
 * @param {() => void} onRemove
 */
function rowFor(variable, onChange, onRemove) {
  const kind = element('select', { ariaLabel: _('Kind') },
    ...Object.entries(KINDS).map(([key, { label }]) => new Option(label, key)));
  kind.value = variable.kind;
  const name = element('input', {
    ariaLabel: _('Name'), placeholder: _('name'), value: variable.name,
  });
  const value = element('input', {
    ariaLabel: _('Value'), placeholder: KINDS[variable.kind].sample, value: variable.value,
  });
  const remove = button('×', onRemove, { ariaLabel: _('Remove') });
  const oninput = () => {
    Object.assign(variable, { kind: kind.value, name: name.value.trim(), value: value.value });
    value.placeholder = KINDS[variable.kind].sample;
    onChange();
  };
  const fault = element('span', { className: 'fault' });
  return element('li', { oninput, spellcheck: false }, kind, name, value, remove, fault);
}

/**
 * @param {Scene} scene
 * @param {() => void} onChange
 * @returns {() => void} Shows a scene that was replaced.
 */
export function addVariableEditor(scene, onChange) {
  const list = byId('variables');
  const showRows = () => list.replaceChildren(...scene.variables.map((variable, index) =>
    rowFor(variable, onChange, () => {
      scene.variables.splice(index, 1);
      showRows();
      byId('add-variable').focus();
      onChange();
    })));
  byId('add-variable').onclick = () => {
    scene.variables.push({ kind: 'captures', name: '', value: '' });
    showRows();
    list.lastElementChild?.querySelector('input')?.focus();
    onChange();
  };
  return showRows;
}

/** @param {string[]} faults For each variable, what is wrong with it, or ''. */
export function showVariableFaults(faults) {
  byId('variables').querySelectorAll('.fault').forEach((place, index) => {
    place.textContent = faults[index] ?? '';
  });
}
