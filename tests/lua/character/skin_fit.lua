-- Measures how near a character's skin keeps to the ground: walking, at rest and getting up.
local stage = require("stage")
local vec3, quat = sinew.vec3, sinew.quat

local fit = {}

local HEIGHT, LONGEST = 1.8, 3
local RISE, RUN, STEPS, SLOPE = 0.17, 0.3, 40, math.rad(20)

---The range, over a run, of the height of the lowest vertex above the ground. Under the ground it is negative.
---@class SkinRange
---@field low number
---@field high number

---Signed distances from each kind of ground, which rises towards +Z.
---@type table<string, fun(point: sinew.Vec3): number>
fit.CLEARANCES = {
  flat = function(point) return point.y end,
  slope = function(point) return point.y * math.cos(SLOPE) - point.z * math.sin(SLOPE) end,
  stairs = function(point)
    local step = point.z // RUN
    local above, behind_riser = point.y - (step + 1) * RISE, point.z - step * RUN
    if above >= 0 then return above end
    return -math.min(-above, math.sqrt(behind_riser ^ 2 + math.min(above + RISE, 0) ^ 2))
  end,
}

---@param ground string
---@return sinew.Body[]
function fit.build(ground)
  if ground == "flat" then return { stage.floor() } end
  if ground == "slope" then
    local tilt = quat.axis_angle({ 1, 0, 0 }, -SLOPE)
    return { stage.block({ 100, 1, 100 }, tilt * vec3(0, -0.5, 0), tilt) }
  end
  local steps = {}
  for i = -STEPS, STEPS do
    steps[#steps + 1] = stage.block({ 10, 1, 2 * RUN }, { 0, (i + 1) * RISE - 0.5, (i + 1) * RUN })
  end
  return steps
end

---@param range SkinRange
---@param hero sinew.Character
---@param ground string
local function include(range, hero, ground)
  local clearance, lowest = fit.CLEARANCES[ground], math.huge
  for _, point in ipairs(hero:skin_points()) do
    local height = clearance(point)
    if height < lowest then lowest = height end
  end
  range.low, range.high = math.min(range.low, lowest), math.max(range.high, lowest)
end

---@return SkinRange
local function empty_range() return { low = math.huge, high = -math.huge } end

---Scales a model to a person's height, or a long creature to 3 m. A humanoid borrows the mannequin's clips.
---@param source string|sinew.Model|sinew.ModelDefinition
---@param options? sinew.ModelOptions
---@return sinew.Model
function fit.prepare(source, options)
  local model = sinew.model(source, options)
  local size = model.size
  local names = { walk = "borrowed_walk", get_up_back = "borrowed_back", get_up_front = "borrowed_front" }
  return sinew.model(model, { scale = math.min(HEIGHT / size.y, LONGEST / math.max(size.x, size.z)),
                              clips = { model.humanoid and { require("sinew.mannequin"), as = names, only = {} } } })
end

---Walks at the clip's own speed for 2.5 s, after half a second to get going.
---@param t sinew.Test
---@param model sinew.Model
---@param clip string
---@param ground "flat"|"slope"|"stairs"
---@param options? { down: boolean?, feet: boolean?, speed: number?, each: fun(hero: sinew.Character, tick: integer)? }
---@return SkinRange
function fit.walk(t, model, clip, ground, options)
  options = options or {}
  local scenery, range = fit.build(ground), empty_range()
  local hero = stage.hero{ model = model, feet = options.feet ~= false, yaw = options.down and math.pi or 0,
                           controller = { step_height = 2 * RISE },
                           position = { 0, ground == "stairs" and RISE + 0.05 or 0.05, 0.1 } }
  local speed = options.speed or model:velocity(clip).z
  assert(speed > 0.1, clip .. " has no velocity")
  hero:play(clip)
  stage.walk(t, hero, hero.rotation * vec3(0, 0, speed), 180, function(tick)
    if tick > 30 and tick % 3 == 0 then include(range, hero, ground) end
    if options.each then options.each(hero, tick) end
  end)
  assert(math.abs(hero.position.z) > speed, "it is stuck")
  hero:destroy()
  for _, body in ipairs(scenery) do body:destroy() end
  return range
end

---Knocks it down forwards, backwards and sideways. A humanoid then gets up with the mannequin's clips.
---@param t sinew.Test
---@param model sinew.Model
---@param clip string
---@param each? fun(hero: sinew.Character, tick: integer)
---@return SkinRange resting
---@return SkinRange rising
function fit.fall(t, model, clip, each)
  local floor, resting, rising = stage.floor(), empty_range(), empty_range()
  for _, push in ipairs{ vec3(0, 0, 150), vec3(0, 0, -150), vec3(150, 0, 0) } do
    local hero = stage.hero{ model = model, feet = true }
    hero:play(clip)
    t:step(10)
    hero:ragdoll()
    hero:apply_impulse(push, hero.position + vec3(0, 0.7 * hero.height, 0))
    stage.wait(t, 10, "settling", function() return hero.settled end)
    include(resting, hero, "flat")
    assert(hero:recover{ clip = model.humanoid and (hero.face_up and "borrowed_back" or "borrowed_front") })
    for tick = 0, model.humanoid and 132 or 30 do
      if tick % 4 == 0 then include(rising, hero, "flat") end
      if each then each(hero, tick) end
      t:step()
    end
    hero:destroy()
  end
  floor:destroy()
  return resting, rising
end

---Every measurement, in order, each with the distance from the ground that it should keep within.
---@param t sinew.Test
---@param model sinew.Model From `fit.prepare`.
---@param clip? string A walk. By default the mannequin's.
---@return { name: string, range: SkinRange, limit: number }[]
function fit.survey(t, model, clip)
  clip = clip or "borrowed_walk"
  local results = { { name = "flat", range = fit.walk(t, model, clip, "flat"), limit = 0.03 } }
  for _, ground in ipairs{ "slope", "stairs" } do
    for _, way in ipairs{ "up", "down" } do
      local range = fit.walk(t, model, clip, ground, { down = way == "down" })
      table.insert(results, { name = way .. " " .. ground, range = range, limit = 0.03 })
    end
  end
  local resting, rising = fit.fall(t, model, clip)
  table.insert(results, { name = "at rest", range = resting, limit = 0.05 })
  table.insert(results, { name = "getting up", range = rising, limit = 0.05 })
  return results
end

---Prints a survey in centimetres, and fails if any of it is out of its limit.
---@param results { name: string, range: SkinRange, limit: number }[]
function fit.check(results)
  local cells, misses = {}, {}
  for i, result in ipairs(results) do
    cells[i] = ("%s %.1f to %.1f"):format(result.name, 100 * result.range.low, 100 * result.range.high)
    if math.max(-result.range.low, result.range.high) > result.limit then misses[#misses + 1] = result.name end
  end
  print(table.concat(cells, " | "))
  assert(#misses == 0, "the skin is too far from the ground: " .. table.concat(misses, ", "))
end

return fit
