---@meta

---Keys, the mouse and controllers, as the running tick sees them. A name is an action, a key (`"w"`, `"space"`,
---`"left_shift"`), `"mouse:left"`, `"pad:a"`, `"pad2:left_stick"`, or four directions (`"wasd"`, `"arrows"`).
---@class sinew.input
sinew.input = {}

---Defines actions, or replaces their sources.
---@param actions table<string, string|string[]> for each action, one name or a list of up to 16
function sinew.input.bind(actions) end

---What an action is bound to, in a form that `bind` takes.
---@param action string
---@return string[]
function sinew.input.sources(action) end

---Whether it is held. A stick or trigger counts from half its travel.
---@param name string
---@return boolean
function sinew.input.down(name) end

---Whether it went down since the last tick. Each press is seen by exactly one tick.
---@param name string
---@return boolean
function sinew.input.pressed(name) end

---Whether it was let go since the last tick.
---@param name string
---@return boolean
function sinew.input.released(name) end

---Where a stick or four directions point, at most 1 long.
---@param name string
---@return number x to the right
---@return number y forward
function sinew.input.vector(name) end

---How far a trigger or stick is moved, from 0 to 1; 1 for a held key.
---@param name string
---@return number
function sinew.input.value(name) end

---Where the pointer is, in pixels from the top left.
---@return number x
---@return number y
function sinew.input.mouse() end

---How far the mouse has moved since the last tick, also while it is captured.
---@return number x
---@return number y
function sinew.input.mouse_delta() end

---Notches of the wheel since the last tick.
---@return number away from the player
---@return number right
function sinew.input.wheel() end

---The UTF-8 text typed since the last tick.
---@return string
function sinew.input.text() end

---The name of a key or button that was pressed since the last tick, for a rebinding menu.
---@return string?
function sinew.input.any_pressed() end

---The numbers of the controllers that are plugged in.
---@return integer[]
function sinew.input.pads() end

---@class sinew.RumbleOptions
---@field seconds? number By the game's clock. Default 0.2.
---@field low? number The heavy motor's share of the strength, from 0 to 1. Default 1.
---@field high? number The light motor's share. Default 1.
---@field pad? integer One controller, from 1 to 4. Default: all.

---Shakes controllers, in place of any earlier rumble. A strength of 0 stops them.
---@param strength number from 0 to 1
---@param options? sinew.RumbleOptions
function sinew.input.rumble(strength, options) end

---Hides the pointer and keeps it in the window, for mouse look.
---@param on boolean
function sinew.input.capture_mouse(on) end

---Sticks and triggers read zero up to this fraction of their travel: 0.2 at first.
---@param fraction number
function sinew.input.set_dead_zone(fraction) end

---For tests and bots: holds an action, key or button from the next tick on.
---@param name string
function sinew.input.press(name) end

---For tests and bots: lets go of it on the next tick.
---@param name string
function sinew.input.release(name) end

---For tests and bots: points an action, a stick or a trigger from the next tick on. `"mouse"` places the pointer,
---and `"mouse_delta"` and `"wheel"` move for one tick.
---@param name string
---@param x number
---@param y? number
function sinew.input.set(name, x, y) end

---For tests and bots: types text on the next tick.
---@param text string
function sinew.input.type(text) end
