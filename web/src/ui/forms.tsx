/* Forms and buttons that change something, and show the server's refusal where it happened. */
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

import { asProblem } from "../api/client";
import { capitalised } from "./format";
import { Notice } from "./parts";

/** A form's field by name, trimmed; "" if it is empty, or a box that is not ticked. */
export type Values = (name: string) => string;

export const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function useTask() {
  const [state, setState] = useState<{ isBusy?: boolean; isDone?: boolean; refusal?: string }>({});

  const run = (task: () => Promise<unknown>) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    task().then(
      () => setState({ isDone: true }),
      (fault: unknown) => setState({ refusal: asProblem(fault).message }),
    );
  };
  const refusal = state.refusal && (
    <Notice tone="bad" icon="cross" isAlert>
      {capitalised(state.refusal)}.
    </Notice>
  );
  return { run, refusal, isBusy: state.isBusy, isDone: state.isDone };
}

interface FormProps {
  button: string;
  submit: (values: Values) => Promise<unknown>;
  /** What to say once it has worked. */
  done?: string;
  /** More buttons. */
  beside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Form({ button, submit, done, beside, children }: FormProps) {
  const task = useTask();

  const onSubmit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    task.run(async () => {
      await submit((name) => ((data.get(name) ?? "") as string).trim());
      for (const secret of form.querySelectorAll<HTMLInputElement>("[data-secret]"))
        secret.value = "";
    });
  };
  return (
    <form class="fields" onSubmit={onSubmit} aria-busy={task.isBusy}>
      {children}
      {task.refusal}
      <div class="controls">
        <button class="primary">{button}</button>
        {beside}
        <span class="hint" role="status">
          {task.isBusy ? "Sending…" : task.isDone && done}
        </span>
      </div>
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  hint?: ComponentChildren;
  /** What it starts with. A boolean makes it a box to tick. */
  value?: string | number | boolean | null;
  options?: [value: string, label: string][];
  onPick?: (value: string) => void;
  type?: "text" | "number" | "url" | "lines";
  isSecret?: boolean;
  isRequired?: boolean;
}

function Input({ id, field }: { id: string; field: FieldProps }) {
  const { name, value, options, type, isSecret } = field;
  const shared = {
    id,
    name,
    required: field.isRequired,
    "aria-describedby": field.hint ? `${id}-hint` : undefined,
  };
  const typed = {
    ...shared,
    defaultValue: String(value ?? ""),
    spellcheck: false,
    "data-secret": isSecret,
  };

  if (typeof value === "boolean")
    return <input {...shared} type="checkbox" defaultChecked={value} />;
  if (type === "lines") return <textarea {...typed} rows={5} />;
  if (type === "number") return <input {...typed} type="number" min={0} />;
  if (type === "url") return <input {...typed} type="url" />;
  if (isSecret) return <input {...typed} type="password" autocomplete="off" />;
  if (!options) return <input {...typed} type="text" autocomplete="off" autocapitalize="off" />;

  return (
    <select {...shared} onChange={(event) => field.onPick?.(event.currentTarget.value)}>
      {options.map(([option, label]) => (
        <option value={option} selected={option === value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Field(field: FieldProps) {
  const id = useId();
  const isBox = typeof field.value === "boolean";
  const [label, input] = [<label for={id}>{field.label}</label>, <Input id={id} field={field} />];

  return (
    <div class={isBox ? "field check" : "field"}>
      {isBox ? [input, label] : [label, input]}
      {field.hint && (
        <p class="hint" id={`${id}-hint`}>
          {field.hint}
        </p>
      )}
    </div>
  );
}

function Dialog(props: { title: string; close: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} class="card" aria-label={props.title} onClose={props.close}>
      <h2>{props.title}</h2>
      {props.children}
    </dialog>
  );
}

/** A button that asks first, in a dialog that holds the children. */
export function Ask(props: FormProps & { label: string; title: string }) {
  const [isOpen, setOpen] = useState(false);
  const back = (
    <button type="button" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
      Go back
    </button>
  );
  const submit = (values: Values) => props.submit(values).then(() => setOpen(false));

  return (
    <>
      <button onClick={() => setOpen(true)}>{props.label}</button>
      {isOpen && (
        <Dialog title={props.title} close={() => setOpen(false)}>
          <Form {...props} submit={submit} beside={back} />
        </Dialog>
      )}
    </>
  );
}

/** A button that acts at once. */
export function Action(props: { label: string; act: () => Promise<unknown>; class?: string }) {
  const task = useTask();
  return (
    <>
      {task.refusal}
      <button class={props.class} aria-busy={task.isBusy} onClick={() => task.run(props.act)}>
        {props.label}
      </button>
    </>
  );
}
