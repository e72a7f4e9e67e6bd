---@meta
-- The game: its callbacks, settings and clock.

---@class sinew
---@field version string Sinew's version, such as `"0.1.0"`. Read-only.
sinew = {}

---@class sinew.Config
---@field tick_rate? number Ticks per simulated second, from 1 to 1000. Default 60.
---@field substeps? integer Solver passes in each tick, from 1 to 64. Default 4.
---@field max_ticks_per_frame? integer Time beyond this is dropped, so a slow machine slows the game down. Default 8.
---@field title? string Of the window. Default: the name of the game's folder.
---@field width? integer Of the window, in pixels. Default 1280.
---@field height? integer Of the window, in pixels. Default 720.
---@field identity? string Names the folder of the game's saves. Default: the name of the game's folder.
---@field script_timeout? number Seconds of Lua after which a script is stopped as an endless loop; 0 never stops it. Default 5.

---Changes the settings that are given. Call it at the top level of `main.lua`.
---@param config sinew.Config
function sinew.config(config) end

---Callback: runs once, after the top level of `main.lua`. Saving a file does not run it again.
---@param args string[] What follows `--` on the command line.
function sinew.load(args) end

---Callback: runs at the start of every tick.
---@param dt number Seconds per tick, which never vary.
function sinew.update(dt) end

---Callback: runs once a frame. It sees interpolated transforms, has its own random stream, and may not change
---the world.
function sinew.draw() end

---Callback: runs after a saved file has been applied.
---@param path string The file, within the game's folder.
function sinew.reloaded(path) end

---At a top level: calls a function when the game starts, and not at a save. What it makes is the game's own.
---@param fn fun()
function sinew.once(fn) end

---Calls a function with the text of a data file, at once and at each save of the file. If it fails at a save, the
---save changes nothing.
---@param path string The file, within the game's folder.
---@param fn fun(text: string)
function sinew.watch(path, fn) end

---Callback: runs once as the game ends, unless an error ended it. It is the place to save.
function sinew.quitting() end

---The number of ticks that have finished: 0 in `load` and in the first `update`.
---@return integer
function sinew.tick() end

---Simulated seconds. They stand still while the game is paused.
---@return number
function sinew.time() end

---Seconds per tick, as `update` is given.
---@return number
function sinew.dt() end

---For menus: the world, tasks and `sinew.time` stand still, while `update` and input go on.
---@param on boolean
function sinew.set_paused(on) end

---What `sinew.set_paused` last set.
---@return boolean
function sinew.is_paused() end

---Slow motion, or fast. It changes how many ticks run in a real second, and never `dt` or the result.
---@param scale number From 0.001 to 1000.
function sinew.set_time_scale(scale) end

---What `sinew.set_time_scale` last set; 1 at first.
---@return number
function sinew.time_scale() end

---Ends the game once the running tick has finished.
---@param code? integer The exit code, from 0 to 255. Default 0.
function sinew.quit(code) end

---A number, boolean or colour that can be changed while the game runs: F12 shows the panel, and the console has
---`:tune`. At a file's top level, whatever is worked out from it follows too, as after a save.
---@generic T: number|boolean|sinew.Color
---@param name string Up to 63 bytes. Calls with one name share a value.
---@param default T What it returns until it is tuned. A tuned value comes back in the same form.
---@param low? number The start of a number's slider. Default: 0 for a positive number.
---@param high? number The end of it. Default: twice a positive number.
---@return T
function sinew.tune(name, default, low, high) end

---A digest of all physics and animation state, as 16 hexadecimal digits.
---@return string
function sinew.hash() end

---@class sinew.Stats
---@field bodies integer All bodies, with characters' capsules and limbs.
---@field awake integer Dynamic and kinematic bodies that are not asleep.
---@field pairs integer Pairs of bodies whose bounds overlap.
---@field contacts integer Pairs that touch.
---@field joints integer All joints, with those of ragdolls.
---@field characters integer All characters.
---@field script_ms number Milliseconds in `update`, tasks, agents and event handlers.
---@field animation_ms number Milliseconds animating and moving characters.
---@field physics_ms number Milliseconds in the physics step.
---@field collector_ms number Milliseconds collecting Lua's garbage after the tick.
---@field history_ms number Milliseconds taking a snapshot for rewinding.
---@field garbage_bytes integer What Lua allocated during the tick.
---@field lua_bytes integer Memory that Lua holds.
---@field heap_bytes integer Memory of the whole simulation, Lua included.
---@field history_bytes integer Memory kept for rewinding.

---What is in the world now, and what the last tick cost. A rewind or a replay sees the costs of the first run.
---@return sinew.Stats
function sinew.stats() end
