local vec3 = sinew.vec3

local GAITS = {
  walk = vec3(0, 0, 1.4), run = vec3(0, 0, 4.5), walk_back = vec3(0, 0, -1.1),
  strafe_left = vec3(1.4, 0, 0), strafe_right = vec3(-1.4, 0, 0),
}

---@return sinew.Model
local function mannequin() return (require("sinew.mannequin")) end

---@param t sinew.Test
---@param a table<string, sinew.Placement>
---@param b table<string, sinew.Placement>
---@param travel sinew.Vec3
---@param note string
local function same_pose(t, a, b, travel, note)
  for name, joint in pairs(a) do
    t:near(joint.position + travel, b[name].position, 1e-3, note .. " " .. name)
    t:near(joint.rotation, b[name].rotation, 3e-3, note .. " " .. name)
  end
end

sinew.test("it is a humanoid of 1.8 m that stands on the origin", function(t)
  t:near(mannequin().bounds.max.y, 1.8, 1e-3)
  t:near(mannequin().bounds.min.y, 0, 2e-3)
  local count = 0
  for role, joint in pairs(assert(mannequin().humanoid)) do
    t:equal(joint, role)
    count = count + 1
  end
  t:equal(count, 21)
  t:equal(mannequin().warnings, {})
end)

sinew.test("gaits travel at their speeds, and loops close", function(t)
  local model = mannequin()
  for _, clip in ipairs{ "idle", "fall", "walk", "run", "walk_back", "strafe_left", "strafe_right" } do
    local velocity, duration = GAITS[clip] or vec3(0, 0, 0), model:duration(clip)
    t:near(model:velocity(clip), velocity, 1e-3, clip)
    same_pose(t, model:sample(clip, 0), model:sample(clip, duration), velocity * duration, clip)
  end
end)

sinew.test("what ends on its feet ends in the idle pose", function(t)
  local model = mannequin()
  for _, clip in ipairs{ "land", "punch", "hit", "get_up_back", "get_up_front" } do
    same_pose(t, model:sample(clip, model:duration(clip)), model:sample("idle", 0), vec3(0, 0, 0), clip)
  end
  t:near(model:sample("get_up_back", 0).chest.rotation * vec3(0, 0, 1), vec3(0, 1, 0), 0.1)
  t:near(model:sample("get_up_front", 0).chest.rotation * vec3(0, 0, 1), vec3(0, -1, 0), 0.1)
end)

sinew.test("a toe on the ground does not slide", function(t)
  local model = mannequin()
  local ground = model:sample().toe_l.position.y
  for clip in pairs(GAITS) do
    for _, toe in ipairs{ "toe_l", "toe_r" } do
      local planted, frames = nil, 0
      for i = 0, 200 do
        local position = model:sample(clip, model:duration(clip) * i / 200)[toe].position
        if position.y < ground + 5e-4 then
          planted, frames = planted or position, frames + 1
          t:near(position, planted, 5e-3, clip)
        elseif position.y > ground + 0.01 then
          planted = nil
        end
      end
      t:equal(frames > 25, true, clip .. " touches the ground")
    end
  end
end)

sinew.test("no clip goes through the floor or jerks a joint", function(t)
  local model = mannequin()
  for _, clip in ipairs(model.clips) do
    local duration, before = model:duration(clip), model:sample(clip, 0)
    for tick = 1, math.floor(duration * 60) do
      local pose = model:sample(clip, tick / 60)
      for _, name in ipairs(model.joints) do
        t:near(pose[name].rotation, before[name].rotation, 0.6, ("%s %s at tick %d"):format(clip, name, tick))
      end
      before = pose
    end
    for i = 0, 20 do
      local lowest = 0
      for _, point in ipairs((model:triangles(clip, duration * i / 20))) do lowest = math.min(lowest, point.y) end
      t:near(lowest, 0, 0.015, clip .. " at " .. duration * i / 20)
    end
  end
end)

sinew.test("its clips give way to a game's own of the same name", function(t)
  local stock = mannequin()
  local joints = { { name = "hips" } }
  local own = sinew.model{ joints = joints, clips = {
    crouch = { tracks = { hips = { times = { 0, 7 }, rotations = { sinew.quat(), sinew.quat() } } } },
  } }
  local dressed = sinew.model(stock, { clips = { own } })
  t:equal(dressed:duration("crouch"), 7)
  t:equal(#dressed.clips, #stock.clips)
  t:equal(sinew.model(dressed, { scale = 2 }):duration("crouch"), 7)

  local figure = sinew.model{ joints = require("sinew.mannequin.skeleton").joints }
  for _, clips in ipairs{ { own, stock }, { stock, own } } do
    local model = sinew.model(figure, { clips = clips })
    t:equal(model:duration("crouch"), 7)
    t:equal(#model.clips, #stock.clips)
  end
  t:fails(function() sinew.model(figure, { clips = { own, { stock, only = { "crouch" } } } }) end, "would clash")
end)
