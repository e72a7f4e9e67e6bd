local locomotion = require("sinew.locomotion")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat

local DT, RUN = 1 / 60, vec3(0, 0, 4.5)

local function block(size, position, type)
  return physics.body{ type = type or "static", shape = physics.box(table.unpack(size)), position = position }
end

local function floor() return block({ 400, 1, 400 }, { 0, -0.5, 0 }) end

---A character, and a function that plays it for some ticks and returns the states that it passed through.
local function player(t, options, position)
  local moves = locomotion.machine("player", {
    states = { down = { ragdoll = {} }, get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
               kick = { clip = "kick" } },
    transitions = {
      { from = "air", to = "kick", trigger = "kick" },
      { from = "*", to = "down", trigger = "fall" },
      { from = "down", to = "get_up", when = function(self) return self.settled end },
      { from = "get_up", to = "move", at_end = true },
    },
  })
  local hero = sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true, position = position }
  local legs = locomotion.new(hero, options)
  return hero, function(ticks, intent, each)
    local states = {}
    for tick = 1, ticks do
      legs:update(DT, intent)
      t:step()
      if states[#states] ~= hero.state then table.insert(states, hero.state) end
      if each and each(tick) then break end
    end
    return table.concat(states, " ")
  end
end

local function lean_of(hero) return (hero:joint("neck") - hero:joint("hips")):normalized() end

sinew.test("it speeds up and brakes at its rates, and leans into both and into a bend", function(t)
  floor()
  local hero, play = player(t, { acceleration = 9, braking = 15 })
  play(30, { velocity = RUN }, function(tick) t:near(hero.velocity.z, 9 * tick * DT, 1e-3) end)
  local starting = lean_of(hero).z
  play(60, { velocity = RUN })
  local steady = lean_of(hero).z
  play(9, {}, function(tick) t:near(hero.velocity.z, 4.5 - 15 * tick * DT, 1e-3) end)
  t:equal({ starting > steady + 0.15, lean_of(hero).z < steady - 0.15 }, { true, true })
  play(60, { velocity = RUN })
  for tick = 1, 60 do play(1, { velocity = quat.axis_angle({ 0, 1, 0 }, 1.5 * tick * DT) * RUN }) end
  t:equal(lean_of(hero):dot(hero.rotation * vec3(1, 0, 0)) > 0.15, true)
end)

sinew.test("against a wall it stands, and has no speed left when the wall goes", function(t)
  floor()
  local wall, hero, play = block({ 9, 9, 1 }, { 0, 4, 2 }), player(t)
  play(90, { velocity = RUN })
  t:near(hero.params.speed, 0, 0.3)
  wall:destroy()
  play(1, { velocity = RUN })
  t:near(hero.velocity.z, 14 * DT, 0.01)
end)

sinew.test("it turns on the spot to either side", function(t)
  floor()
  local hero, play = player(t)
  t:equal(play(50, { face = vec3(1, 0, 0) }), "turn_left move")
  t:near(hero.yaw, math.pi / 2, 1e-3)
  t:equal(play(50, { face = vec3(-1, 0, 1) }), "turn_right move")
  t:near({ hero.yaw, hero.position:length() }, { -math.pi / 4, 0 }, 1e-3)
end)

sinew.test("reversing a run plants a foot, which stays put while the body stops over it", function(t)
  floor()
  for side, state in pairs{ [1] = "plant_left", [-1] = "plant_right" } do
    local hero, play = player(t, nil, { 50 * side, 0, 0 })
    play(60, { velocity = RUN })
    local back, toe, start = vec3(0.3 * side, 0, -4.5), side > 0 and "toe_r" or "toe_l", hero.position.z
    t:equal(play(12, { velocity = back }), state)
    local planted = hero:joint(toe)
    play(4, { velocity = back }, function() t:near(hero:joint(toe), planted, 0.03) end)
    t:near(hero.position.z - start, 4.5 ^ 2 / (2 * 18), 0.05)
    t:equal({ planted.y < 0.05, planted.z > hero.position.z + 0.3 }, { true, true })
    t:equal(play(40, { velocity = back }), state .. " move")
    t:near(hero.rotation * vec3(0, 0, 1), back:normalized(), 0.01)
  end
end)

sinew.test("a jump is as high as its option while the button is held, and lower for a tap", function(t)
  floor()
  local hero, play = player(t, { jump_height = 1.5, jump_cut = 4 })
  local top = 0
  local function measure() top = math.max(top, hero.position.y) end
  t:equal(play(120, { jump = true }, measure), "air land move")
  t:near(top, 1.5, 0.01)
  top = 0
  play(1, {})
  play(1, { jump = true })
  local first = hero.position.y
  play(60, {}, measure)
  t:near(top, first + (1.5 - first) / 4, 0.01)
end)

sinew.test("a jump works just after an edge and just before a landing, and never twice", function(t)
  floor()
  block({ 90, 3, 2 }, { 0, 1.5, 0 })
  for i, case in ipairs{ { 5, true }, { 10, false } } do
    local hero, play = player(t, nil, { 5 * i, 3, 0 })
    play(90, { velocity = RUN }, function() return not hero.grounded end)
    play(case[1], { velocity = RUN })
    play(1, { jump = true })
    t:equal(hero.vertical_speed > 0, case[2])
    play(1, {})
    local speed = hero.vertical_speed
    play(1, { jump = true })
    t:equal(hero.vertical_speed < speed, true)
  end
  for i, case in ipairs{ { 0.6, true }, { 2.5, false } } do
    local hero, play = player(t, nil, { 5 * i, 4, 20 })
    play(90, {}, function() return hero.position.y < case[1] end)
    play(90, { jump = true }, function() return hero.grounded end)
    play(2, { jump = true })
    t:equal(hero.vertical_speed > 0, case[2])
  end
end)

sinew.test("a state of the game's own does not change the arc of a jump", function(t)
  floor()
  local arcs = { {}, {} }
  for i, arc in ipairs(arcs) do
    local hero, play = player(t, nil, { 3 * i, 0, 0 })
    play(4, { jump = true })
    play(1, {})
    if i == 2 then hero:trigger("kick") end
    t:equal(play(12, {}, function(tick) arc[tick] = hero.position.y end), i == 2 and "kick" or "air")
  end
  t:near(arcs[2], arcs[1], 1e-5)
end)

sinew.test("it crouches through a tunnel with its head under the roof, and rises beyond it", function(t)
  floor()
  block({ 4, 1, 2 }, { 0, 1.8, 2 })
  local hero, play = player(t)
  play(30, { crouch = true })
  local function check_head()
    for _, point in ipairs((hero:triangles())) do assert(point.y < 1.3, point.y) end
  end
  t:equal(play(60, { velocity = RUN, crouch = true }, check_head), "crouch")
  t:equal(play(30, { velocity = RUN, jump = true }, check_head), "crouch")
  t:equal(play(90, { velocity = RUN }), "crouch move")
end)

sinew.test("it climbs any ledge in reach, from any angle, with its hands on the edge", function(t)
  floor()
  for round = 1, 24 do
    local height, x, slant = 0.8 + 2.1 * math.random(), 8 * round, math.random() - 0.5
    block({ 7, height, 4 }, { x, height / 2, 2.4 })
    local hero, play = player(t, nil, { x, 0, 0 })
    local intent, miss = { velocity = quat.axis_angle({ 0, 1, 0 }, slant) * RUN }, math.huge
    play(20, intent)
    intent.jump = true
    local states = play(150, intent, function()
      local hand = hero:joint("hand_l")
      miss = math.min(miss, vec3(0, hand.y - height, hand.z - 0.4):length())
      return hero.state == "move"
    end)
    t:equal(states, height < 1.98 and "mantle move" or "air mantle move")
    t:near(hero.position.y, height, 0.02)
    t:near(miss, 0, 0.08, "the wrist, over the edge at " .. height)
    play(10, {})
    t:equal({ hero.grounded, hero.state }, { true, "move" })
    hero:destroy()
  end
end)

sinew.test("it does not climb where it cannot stand, or what is too high or loose", function(t)
  floor()
  block({ 3, 1.6, 3 }, { 0, 0.8, 1.9 })
  block({ 3, 2, 3 }, { 0, 3.7, 1.9 })
  block({ 3, 3.4, 3 }, { 9, 1.7, 1.9 })
  block({ 3, 1.6, 3 }, { 18, 0.8, 1.9 }, "dynamic")
  for x = 0, 18, 9 do
    local _, play = player(t, nil, { x, 0, 0 })
    play(20, { velocity = RUN })
    t:equal(play(70, { velocity = RUN, jump = true }):find("mantle"), nil)
  end
end)

sinew.test("its hands and knees stay out of a wall that it climbs or jumps against", function(t)
  floor()
  for i, height in ipairs{ 1.2, 1.9, 3.6 } do
    block({ 4, height, 40 }, { 10 * i, height / 2, 21 })
    local hero, play = player(t, nil, { 10 * i, 0, 0 })
    play(40, { velocity = RUN })
    play(60, { velocity = RUN, jump = true }, function()
      for _, name in ipairs{ "hand_l", "hand_r", "shin_l", "shin_r" } do
        local joint = hero:joint(name)
        assert(math.min(joint.z - 1, height - joint.y) < 0.05, name .. " is in a wall of " .. height)
      end
    end)
    hero:destroy()
  end
end)

sinew.test("it climbs a ledge that moves", function(t)
  floor()
  local wagon, hero, play = block({ 9, 1.6, 3 }, { 0, 0.8, 1.9 }, "kinematic"), player(t)
  wagon.velocity = { 1, 0, 0 }
  play(20, { velocity = RUN })
  local start = wagon:to_local(hero.position).x
  play(1, { velocity = RUN, jump = true })
  play(120, {})
  t:equal(hero.ground, wagon)
  t:near(wagon:to_local(hero.position).x, start, 0.15)
end)

sinew.test("a teleport at any moment of a climb ends it", function(t)
  floor()
  block({ 3, 1.7, 3 }, { 0, 0.85, 1.9 })
  for _, ticks in ipairs{ 1, 2, 20, 50 } do
    local hero, play = player(t)
    play(20, { velocity = RUN })
    t:equal(play(ticks, { velocity = RUN, jump = true }), "mantle")
    hero.position = { 20, 0, -20 }
    play(90, {})
    t:near(hero.position, { 20, 0, -20 }, hero.controller.radius) -- the clip still travels as it fades out
    t:equal({ hero.state, hero.grounded }, { "move", true })
    hero:destroy()
  end
end)

sinew.test("under any play among ledges it never errs, sinks or stays stuck in a state", function(t)
  floor()
  for _ = 1, 40 do
    block({ 1 + 2 * math.random(), 0.2 + 2 * math.random(), 1 + 2 * math.random() },
          { math.random(-12, 12), 1.6 * math.random(), math.random(-12, 12) })
  end
  local hero, play = player(t, nil, { 0, 4, 0 })
  local core, filter = physics.capsule(0.28, 1.1), { except = { hero } }
  for _ = 1, 500 do
    local way = quat.axis_angle({ 0, 1, 0 }, 7 * math.random()) * RUN - hero.position:horizontal() * 0.2
    if math.random() < 0.01 then hero:trigger("fall") end
    play(math.random(30), { velocity = math.random() < 0.8 and way or nil, face = way, jump = math.random() < 0.4,
                            crouch = math.random() < 0.15 }, function()
      assert(hero.is_ragdoll or not physics.overlap(core, hero.position + vec3(0, 0.57, 0), filter)[1], "it sank")
      local is_open_ended = hero.state == "move" or hero.state == "crouch" or hero.state == "down"
      assert(is_open_ended or hero.state_time < 3, hero.state)
    end)
    if hero.state == "down" and hero.state_time > 6 then hero.position = { 0, 5, 0 } end
  end
end)

sinew.test("a wrong key is an error that names it", function(t)
  local hero, play = player(t)
  t:fails(function() locomotion.new(hero, { jump_hight = 1 }) end, "jump_hight")
  t:fails(function() play(1, { speed = 1 }) end, "speed")
  t:fails(function() locomotion.machine("bare", { clips = { idle = "idle" } }) end, "walk")
  t:fails(function() locomotion.new(sinew.character{ model = hero.model }) end, "locomotion.machine")
end)

sinew.test("a velocity that the game writes replaces its running, before or after the update", function(t)
  floor()
  for _, written in ipairs{ vec3(0, 6, -5), vec3(3, 6, 0), vec3(0, 6, 2), vec3(0, 6, 8), vec3() } do
    for _, is_after in ipairs{ false, true } do
      local hero = sinew.character{ model = require("sinew.mannequin"), machine = locomotion.machine("runner") }
      local legs = locomotion.new(hero)
      for tick = 1, 42 do
        if tick == 41 and not is_after then hero.velocity = written end
        legs:update(DT, { velocity = tick <= 40 and RUN or nil })
        if tick == 41 and is_after then hero.velocity = written end
        t:step()
      end
      t:near(hero.velocity:horizontal(), written:horizontal(), 2 * 18 * DT) -- two ticks of braking
      hero:destroy()
    end
  end
end)
