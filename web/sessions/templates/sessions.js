// Of a chosen folder, only the transcripts of conversations are sent: not those of subagents, nor tools' results.
"use strict";

document.querySelector("[name=projects]")?.form.addEventListener("formdata", ({ formData }) => {
  const transcripts = formData.getAll("projects").filter((file) => file.name.endsWith(".jsonl") && !file.name.startsWith("agent-"));
  formData.delete("projects");
  for (const file of transcripts) formData.append("projects", file);
});
