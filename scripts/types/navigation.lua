---@meta
-- Finding ways, and walking them.

---A jump or a ride from one piece of ground to another.
---@class (exact) sinew.NavLink
---@field from sinew.Vec3Like Where it takes off.
---@field to sinew.Vec3Like Where it lands.
---@field both_ways? boolean Default false.
---@field lift? sinew.Body What carries agents between the ends, which are on the floors beside its stops. Without it, they jump.

---@class (exact) sinew.NavmeshOptions
---@field from sinew.Scene|(sinew.Body|sinew.Scene)[] A scene gives its static bodies. Sensors and dynamic bodies are passed over.
---@field radius? number Of those who walk it. Default 0.3.
---@field height? number Default 1.8.
---@field step_height? number As for a controller: by default 0.35 m for a height of 1.8 m.
---@field max_slope? number In radians. As for a controller, 50 degrees by default.
---@field cell? number The finest detail, in metres. Default: a third of the radius, or more for very large ground.
---@field links? sinew.NavLink[] Jumps and rides, beside those of the scenes.
---@field doors? sinew.Body[] Up to 62 that are shut now. No path leads through one until it is out of the way.
---@field name? string For the game's own use.
---@field data? table For the game's own use.

---Where characters of one size can walk. Destroying it ends its agents.
---@class sinew.Navmesh: sinew.Object
---@field radius number Of those who walk it. Read-only.
---@field height number Of those who walk it. Read-only.
---@field step_height number The highest ledge that it leads onto. Read-only.
---@field max_slope number The steepest ground that it leads over. Read-only.
---@field cell number Its finest detail. Read-only.
local Navmesh = {}

---@alias sinew.Place sinew.Vec3Like|sinew.Body|sinew.Character

---The corners of a way from one place to another, both included, or nil if there is none.
---@param from sinew.Place
---@param to sinew.Place
---@return sinew.Vec3[]?
function Navmesh:path(from, to) end

---The ground under or beside a place, or nil if there is none within about one `height`.
---@param place sinew.Place
---@return sinew.Vec3?
function Navmesh:nearest(place) end

---@class (exact) sinew.AgentOptions
---@field goal? sinew.Place Where it walks to.
---@field speed? number Metres a second. Default 3.
---@field acceleration? number Default 20 m/s².
---@field turn_rate? number Radians a second at which it faces where it walks. 0 leaves that to the game. Default 10.
---@field stop_distance? number From the goal. By default it stands on a point, and just short of a character or body.
---@field avoid? boolean Whether it steers round other characters. Default true.
---@field name? string For the game's own use.
---@field data? table For the game's own use.

---Walks a character to a goal. It ends with the character.
---@class sinew.Agent: sinew.Object
---@field goal sinew.Place? A body or character is followed until it is destroyed. With nil, the agent does nothing.
---@field speed number Metres a second.
---@field acceleration number In m/s².
---@field turn_rate number Radians a second.
---@field stop_distance number? From the goal.
---@field avoid boolean Whether it steers round other characters.
---@field state "idle"|"walking"|"jumping"|"riding"|"waiting"|"arrived"|"stuck" What it is doing. Read-only.
---@field lift sinew.Body? The lift that it waits for or rides. Read-only.
---@field velocity sinew.Vec3 What it gave to `:move` on the last tick. Read-only.
local Agent = {}

---Listens for an event. Each handler is given the agent.
---
---- `"arrive"`: it has reached its goal. It comes again if the goal moves away and is reached again.
---- `"stuck"`: there is no way on, or it has made no headway for some seconds. It keeps trying.
---- `"jump"`: it has taken off along a link.
---@param event "arrive"|"stuck"|"jump"
---@param handler fun(self: sinew.Agent)
---@return sinew.Subscription
function Agent:on(event, handler) end

---Makes an agent for a character.
---@param character sinew.Character
---@param options? sinew.AgentOptions
---@return sinew.Agent
function Navmesh:agent(character, options) end

---Bakes a navigation mesh, or takes it from the cache or the pack.
---@param options sinew.NavmeshOptions
---@return sinew.Navmesh
function sinew.navmesh(options) end
