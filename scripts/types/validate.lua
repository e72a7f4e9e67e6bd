---@meta

---Checks the engine's own records of memory, bodies, contacts and characters, and raises an error if they are
---damaged. It is slow, and meant for tests and bug reports.
function sinew.validate() end
