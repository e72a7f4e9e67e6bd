---@meta
-- What all engine objects have in common.

---Something in the engine. It lives until it is destroyed, never until it is collected, and it is always the same
---Lua value, so it can be a table's key. These fields stay readable afterwards; any other use is then an error.
---@class sinew.Object
---@field alive boolean Whether it has not been destroyed. Read-only.
---@field kind string Such as `"body"`, `"joint"` or `"character"`. Read-only.
---@field name string? The game's name for it. A live edit finds it by this.
---@field data table For the game's own use.
---@field character sinew.Character? A limb's owner, a character itself, and else nil. Read-only.
local Object = {}

---Ends it. A second call does nothing.
function Object:destroy() end

---A handler that is listening for an event.
---@class sinew.Subscription: sinew.Object
local Subscription = {}

---Stops the handler from being called.
function Subscription:cancel() end
