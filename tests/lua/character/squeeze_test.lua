-- A character with no room: crouching, growing, being crushed, and going limp against a wall.
local stage = require("stage")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local at_most, at_least = stage.at_most, stage.at_least

local function between(low, high) return low + (high - low) * math.random() end

local function clear()
  for _, character in ipairs(sinew.characters()) do character:destroy() end
  for _, body in ipairs(physics.bodies()) do body:destroy() end
end

local function mover(size, position, rotation)
  return physics.body{ type = "kinematic", shape = physics.box(table.unpack(size)), position = position,
                       rotation = rotation }
end

local function crushes_of(hero)
  local crushes = {}
  hero:on("crush", function(_, other, normal) table.insert(crushes, { other, normal }) end)
  return crushes
end

---A square in the plane through `center` whose normal is `turn * Y`: a slab behind that plane, or two triangles.
local function sheet(center, turn)
  local thickness = ({ 0, 0.02, 0.2, 2 })[math.random(4)]
  if thickness > 0 then
    return stage.block({ 40, thickness, 40 }, center + turn * vec3(0, -thickness / 2, 0), turn)
  end
  local corners = { { -20, 0, -20 }, { -20, 0, 20 }, { 20, 0, 20 }, { 20, 0, -20 } }
  return physics.body{ type = "static", shape = physics.mesh(corners, { { 1, 2, 3 }, { 1, 3, 4 } }),
                       position = center, rotation = turn }
end

---A wall whose face is `distance` along `way` from the origin.
local function wall(way, distance)
  return sheet(way * distance, quat.axis_angle(way:cross(vec3(0, 1, 0)), math.pi / 2))
end

local function any_way()
  local heading = between(0, 2 * math.pi)
  return vec3(math.sin(heading), 0, math.cos(heading)), heading
end

sinew.test("it crouches into a tunnel, and rises when it is out", function(t)
  stage.floor()
  stage.block({ 4, 1, 2 }, { 0, 1.8, 2 })
  local hero = stage.hero{ controller = { radius = 0.3, height = 1.8 } }
  local crushes = crushes_of(hero)
  stage.walk(t, hero, { 0, 0, 2 }, 60)
  t:near(hero.position.z, 0.7, 0.01)
  hero.crouch = 1.2
  t:equal({ hero.crouched, hero.grounded }, { true, true })
  t:near({ hero.height, hero.controller.height, hero.crouch }, { 1.8, 1.8, 1.2 }, 1e-6)
  stage.walk(t, hero, { 0, 0, 2 }, 30)
  hero.crouch = nil
  stage.walk(t, hero, { 0, 0, 2 }, 60, function()
    t:near(hero.position.y, 0, 1e-4)
    if math.abs(hero.position.z - 3.3) > 0.02 then t:equal(hero.crouched, hero.position.z < 3.3) end
  end)
  t:near(hero.position.z, 3.7, 0.02)
  t:equal(#crushes, 0)
  t:near(physics.raycast(hero.position + vec3(0, 3, 0), { 0, -1, 0 }, 3).point.y, 1.8, 0.01)
end)

sinew.test("a heavy beam keeps it crouched", function(t)
  stage.floor()
  for x = -1, 1, 2 do stage.block({ 0.4, 1.3, 1 }, { x, 0.65, 0 }) end
  local beam = physics.body{ shape = physics.box(3, 0.3, 0.8), mass = 400, position = { 0, 1.45, 0 } }
  local hero = stage.hero{ crouch = 1.2 }
  hero.crouch = nil
  t:step(30)
  t:equal(hero.crouched, true)
  beam:destroy()
  t:step()
  t:equal(hero.crouched, false)
end)

sinew.test("a crouch that the capsule cannot make is an error", function(t)
  local hero = stage.hero()
  t:fails(function() hero.crouch = 0.3 end, "twice the controller's radius")
  t:fails(function() hero.crouch = 3 end, "to its height")
  t:fails(function() stage.hero{ controller = false, crouch = 1 } end, "no capsule")
  t:equal({ hero.crouch == nil, hero.crouched }, { true, false })
end)

sinew.test("growing never takes it out of its room", function(t)
  for _ = 1, 60 do
    local way, width, height = any_way(), between(0.32, 1.5), between(1.82, 5)
    local scale = between(1, 4)
    sheet(vec3(), quat())
    sheet(vec3(0, height, 0), quat.axis_angle({ 1, 0, 0 }, math.pi))
    wall(way, width)
    wall(-way, width)
    local hero = stage.hero{ position = way * between(0, width - 0.31) }
    local crushes = crushes_of(hero)
    hero.scale = scale
    t:step(10)
    at_most(math.abs(hero.position:dot(way)), width - 0.29, "its distance from the middle")
    t:near(hero.position.y, 0, 0.01)
    local spare = math.min(height - hero.height, width - hero.controller.radius)
    if math.abs(spare) > 0.02 then t:equal(#crushes, spare < 0 and 1 or 0) end
    clear()
  end
end)

sinew.test("no ram, at any speed, puts it through a wall or gets past it", function(t)
  for _ = 1, 80 do
    local way, heading = any_way()
    local speed, gap, thickness = 40 ^ math.random(), between(0.02, 0.55), between(0.05, 1)
    sheet(vec3(), quat())
    wall(way, 1)
    local function place(face) return way * (face - thickness / 2) + vec3(0, 3, 0) end
    local ram = mover({ 30, 6, thickness }, place(-1), quat.axis_angle({ 0, 1, 0 }, heading))
    local hero = stage.hero()
    local crushes, walk, ticks = crushes_of(hero), any_way() * between(0, 2), math.ceil(120 / speed) + 10
    for tick = 1, 2 * ticks do
      ram:move_to(place(math.min(-1 + speed * math.min(tick, 2 * ticks - tick) / 60, 1 - gap)))
      hero:move(walk)
      if hero.grounded and math.random() < 0.02 then hero:jump(4) end
      t:step()
      at_most(hero.position:dot(way), 0.71, "its way to the wall")
      at_least(hero.position.y, -0.01, "its height")
    end
    at_least(hero.position:dot(way), -0.71, "its place once the ram is back")
    t:equal(#crushes, 1)
    t:equal(crushes[1][1], ram)
    t:near(crushes[1][2], way, 0.01)
    clear()
  end
end)

sinew.test("a press or a lift leaves it between floor and ceiling", function(t)
  for round = 1, 60 do
    local rises, speed, gap = round % 2 == 0, 9 ^ math.random(), between(0.05, 1.7)
    local thickness = between(0.05, 1)
    local function place(room) return vec3(0, rises and 3 - room - thickness / 2 or room + thickness / 2, 0) end
    sheet(vec3(0, rises and 3 or 0, 0), quat.axis_angle({ 1, 0, 0 }, rises and math.pi or 0))
    local press, hero = mover({ 6, thickness, 6 }, place(3)), stage.hero()
    local crushes, ticks = crushes_of(hero), math.ceil(180 / speed) + 10
    for tick = 1, 2 * ticks do
      press:move_to(place(math.max(3 - speed * math.min(tick, 2 * ticks - tick) / 60, gap)))
      t:step()
      at_most(hero.position.y, rises and 3.01 - hero.height or 0.01, "its height")
      at_least(hero.position.y, -0.01, "its height")
    end
    t:step(60)
    t:near(hero.position, { 0, 0, 0 }, 0.01)
    t:equal({ #crushes, crushes[1][1] == press, hero.grounded }, { 1, true, true })
    clear()
  end
end)

sinew.test("pressed against a ceiling by a lift, it gets out by crouching if it then fits", function(t)
  for _ = 1, 20 do
    local gap, thickness = between(0.7, 1.7), between(0.05, 1)
    local fits = gap > 1.02
    if fits or gap < 0.98 then
      sheet(vec3(0, 3, 0), quat.axis_angle({ 1, 0, 0 }, math.pi))
      local lift, hero = mover({ 6, thickness, 6 }, { 0, -thickness / 2, 0 }), stage.hero()
      for tick = 1, 60 do
        lift:move_to{ 0, (3 - gap) * tick / 60 - thickness / 2, 0 }
        t:step()
      end
      local held = hero.position
      hero.crouch = 1
      t:step(30)
      for _ = 1, 30 do
        hero:move{ 0, 0, 2 }
        t:step()
      end
      t:near(hero.position, fits and { 0, 3 - gap, 1 } or held, 0.01)
      clear()
    end
  end
end)

sinew.test("it stays between two closing doors, and can walk out along them", function(t)
  stage.floor()
  local left, right = mover({ 0.1, 3, 2 }, { -1, 1.5, 0 }), mover({ 0.1, 3, 2 }, { 1, 1.5, 0 })
  local hero = stage.hero{ position = { 0.4, 0, 0 } }
  local crushes = crushes_of(hero)
  for tick = 1, 60 do
    local half = math.max(1 - tick / 30, 0.05)
    left:move_to({ -half, 1.5, 0 })
    right:move_to({ half, 1.5, 0 })
    t:step()
  end
  t:near(hero.position, { 0, 0, 0 }, 0.05)
  stage.walk(t, hero, { 0, 0, 2 }, 60)
  at_least(hero.position.z, 1.9, "its way out")
  t:equal(#crushes, 1)
end)

sinew.test("a fast platform does not carry it through a thin wall", function(t)
  for _, speed in ipairs{ 5, 20, 60 } do
    mover({ 200, 0.2, 4 }, { 0, -0.1, 0 }).velocity = { speed, 0, 0 }
    stage.block({ 0.02, 3, 4 }, { 2.51, 1.5, 0 })
    local hero = stage.hero()
    t:step(60)
    t:near(hero.position, { 2.2, 0, 0 }, 0.01)
    clear()
  end
end)

sinew.test("whatever its pose, it goes limp on its own side of a wall", function(t)
  local clips = { "punch", "jab", "kick", "run", "fall", "land", "get_up_front" }
  for round = 1, 42 do
    local way, heading = any_way()
    stage.floor()
    wall(way, 0.305)
    local hero = stage.hero{ yaw = heading + (round % 3 == 0 and between(-3, 3) or 0) }
    hero:play(clips[round % #clips + 1])
    t:step(math.random(12, 26))
    hero:ragdoll()
    t:step(150)
    for _, limb in ipairs(hero:limbs()) do at_most(limb.position:dot(way), 0.305, limb.bone .. " of " .. round) end
    at_most(hero:joint("hips").y, 0.55, "the hips' height")
    clear()
  end
end)

local function any_turn() return quat.euler(between(0, 7), between(0, 7), between(0, 7)) end

sinew.test("nothing that moves in a closed room gets anyone out of it", function(t)
  for _ = 1, 30 do
    local height = between(1.85, 4)
    sheet(vec3(), quat())
    sheet(vec3(0, height, 0), quat.axis_angle({ 1, 0, 0 }, math.pi))
    for _, way in ipairs{ vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1) } do wall(way, 2) end
    local heroes, walks, blocks = { stage.hero(), stage.hero{ position = { 1, 0, 1 } } }, {}, {}
    for i = 1, 3 do
      local type = ({ "kinematic", "kinematic", "teleported", "dynamic" })[math.random(4)]
      local body = physics.body{ type = type == "teleported" and "static" or type, mass = 3000, gravity_scale = 0,
                                 shape = physics.box(between(0.05, 3), between(0.05, 3), between(0.05, 3)),
                                 position = any_turn() * vec3(0, 0, 4),
                                 rotation = math.random(2) == 1 and any_turn() or nil }
      blocks[i] = { body = body, speed = 20 ^ math.random(), goal = vec3(),
                    spin = quat.axis_angle(any_way(), math.random(0, 1) * between(0, 0.08)) }
    end
    for tick = 1, 400 do
      for _, block in ipairs(blocks) do
        local body, step = block.body, block.speed / 60
        if body.position:distance(block.goal) < step then block.goal = any_turn() * vec3(0, 0, 3) + vec3(0, 1, 0) end
        local way = (block.goal - body.position):normalized()
        if body.type == "kinematic" then
          body:move_to(body.position + way * step, block.spin * body.rotation)
        elseif body.type == "static" then
          body.position, body.rotation = body.position + way * step, block.spin * body.rotation
        else
          body.velocity = way * block.speed
        end
      end
      for i, hero in ipairs(heroes) do
        if tick % 25 == 1 then
          walks[i] = any_way() * between(0, 8)
          hero.crouch = math.random(3) == 1 and between(0.7, 1.5)
          if hero.grounded and math.random(2) == 1 then hero:jump(between(2, 12)) end
        end
        hero:move(walks[i])
      end
      t:step()
      for _, hero in ipairs(heroes) do
        local feet = hero.position
        at_most(math.max(math.abs(feet.x), math.abs(feet.z)), 1.72, "its distance from the middle")
        at_least(feet.y, -0.02, "its feet")
        at_most(feet.y + (hero.crouched and 0.7 or hero.height), height + 0.02, "its head")
      end
    end
    clear()
  end
end)

sinew.test("a character that has waited to grow does not jump as it leaves a low or narrow place", function(t)
  for _, place in ipairs{ { roof = 2 }, { width = 0.8 }, { roof = 2, width = 0.8 }, { roof = 2, hugs = true } } do
    stage.floor()
    if place.roof then stage.block({ 4, 1, 4 }, { 0, place.roof + 0.5, 0 }) end
    for side = -1, place.width and 1 or -2, 2 do stage.block({ 1, 5, 4 }, { side * (place.width + 1) / 2, 2.5, 0 }) end
    if place.hugs then stage.block({ 1, 5, 40 }, { 0.81, 2.5, 0 }) end
    local hero, velocity = stage.hero(), vec3(place.hugs and 1 or 0, 0, 3)
    local crushes = crushes_of(hero)
    t:step(2)
    hero.scale = 2
    local last = hero.position
    stage.walk(t, hero, velocity, 110, function()
      at_most(hero.position:distance(last), 2 * 3 / 60, "its move in a tick")
      last = hero.position
    end)
    t:equal(#crushes, 1)
    t:near(physics.raycast(last + vec3(0, 9, 0), { 0, -1, 0 }, 20).point.y, 3.6, 0.02, "the top of its capsule")
    clear()
  end
end)

sinew.test("no limb of a partial ragdoll stays caught in a wall that it was animated into", function(t)
  for round = 1, 24 do
    local way, heading = any_way()
    stage.floor()
    wall(way, 0.305)
    local hero = stage.hero{ yaw = heading }
    local options = { root = ({ "spine", "chest", "upper_arm_r", "forearm_r" })[round % 4 + 1],
                      strength = round % 3 / 2 }
    if round > 12 then hero:ragdoll(options) end
    hero:play("punch", { loop = false })
    t:step(math.random(14, 22))
    hero:ragdoll(options)
    t:step(30)
    hero:play("idle")
    stage.walk(t, hero, -way, 60)
    t:step(20)
    for _, limb in ipairs(hero:limbs()) do at_most(limb.position:dot(way), 0, limb.bone .. " of " .. round) end
    -- It is solid again.
    stage.walk(t, hero, way, 70)
    hero:ragdoll()
    t:step(60)
    for _, limb in ipairs(hero:limbs()) do
      at_most(limb.position:dot(way), 0.305, limb.bone .. " of " .. round)
      at_least(limb.position.y, 0, limb.bone .. "'s height")
    end
    clear()
  end
end)

sinew.test("a flinch that starts with a fist through a wall draws the arm out at once", function(t)
  stage.floor()
  stage.block({ 6, 3, 0.05 }, { 0, 1.5, 0.34 })
  local hero = stage.hero()
  hero:play("punch", { loop = false })
  t:step(18)
  at_least(hero:joint("hand_r").z, 0.8, "the fist")
  hero:ragdoll{ root = "spine" }
  for _ = 1, 60 do
    t:step()
    for _, limb in ipairs(hero:limbs()) do at_most(limb.position.z, 0.315, limb.bone) end
  end
end)

sinew.test("a ragdoll that is teleported with an arm through a wall does not hang on it", function(t)
  stage.floor()
  stage.block({ 6, 3, 0.05 }, { 10, 1.5, 0.34 })
  local hero = stage.hero()
  hero:play("punch", { loop = false })
  t:step(18)
  hero:ragdoll()
  t:step()
  hero.position = hero.position + vec3(10, 0, 0)
  t:step(150)
  for _, limb in ipairs(hero:limbs()) do at_most(limb.position.z, 0.315, limb.bone) end
  at_most(hero:joint("hips").y, 0.55, "the hips' height")
end)
