---@meta
-- Saved games.

---Saves are files in the user's data folder. They are read as data, and never run as code.
---@class sinew.storage
sinew.storage = {}

---Saves a table in one step: after a crash or a full disk, the earlier save is still whole. It raises an error
---if the save cannot be written. Metatables are not saved.
---@param name string Up to 100 bytes, with no leading dot, control character, slash, backslash, vertical bar or any of `: * ? " < >`. Letter case matters.
---@param data table Booleans, numbers, strings, vectors, rotations and tables of them; up to 64 MiB.
function sinew.storage.save(name, data) end

---Loads a save. One that is damaged is reported, and the next save sets it aside rather than overwrite it.
---@param name string
---@return table? data Nil when there is none, or it cannot be read.
---@return string? problem Why a save that exists cannot be read.
function sinew.storage.load(name) end

---Deletes a save, if there is one.
---@param name string
function sinew.storage.delete(name) end
