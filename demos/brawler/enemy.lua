-- Enemies chase the hero, wind up and strike. They stagger, fall and get up as any fighter does.
local steering = require("sinew.steering")
local fighter, game = require("fighter"), require("game")

local KINDS = {
  thug = { health = 6, speed = 2.4, color = "#e8845a", blows = 1 },
  boss = { health = 12, speed = 3, color = "#a04ad0", blows = 3, scale = 1.2 },
}
local SIGHT, REACH, TEMPO = 9, 1.3, 0.7

local enemy = {}

-- A task: a pause within reach, which gives the player time to act, then a run of blows.
---@param self sinew.Character
local function think(self)
  while self.alive do
    local hero = game.hero
    local in_reach = self.position:distance(hero.position) < REACH * self.scale
    if game.mode == "playing" and in_reach and self.state == "move" and fighter.is_standing(hero) then
      sinew.wait(0.3 + 0.7 * math.random())
      for _ = 1, KINDS[self.name].blows do
        if self.alive then self:trigger("attack", 0.3) end
        sinew.wait(0.45)
      end
    end
    sinew.wait(0.2)
  end
end

---@param name "thug"|"boss"
---@param position sinew.Vec3Like
---@return sinew.Character
function enemy.spawn(name, position)
  local kind = KINDS[name]
  local self = fighter.new{ name = name, position = position, health = kind.health, color = kind.color,
                            scale = kind.scale }
  self.animation_speed = TEMPO
  sinew.task(think, self)
  return self
end

---@param self sinew.Character
function enemy.update(self)
  local goal = game.hero.position
  if self.state == "move" then
    local chases = game.mode == "playing" and self.position:distance(goal) < SIGHT
    local distance = (fighter.is_standing(game.hero) and 0.9 or 2.5) * self.scale
    local velocity = steering.arrive(self.position, goal, chases and KINDS[self.name].speed or 0, distance)
    velocity = steering.keep_off_ledges(self, velocity + steering.separate(self, game.enemies, 1.4) * 2)
    self:move(velocity)
    if chases then self:face(steering.offset(self.position, goal), 6) end
    self.params.speed = velocity:length()
  elseif fighter.ATTACKS[self.state] then
    fighter.close_in(self, goal)
    fighter.strike(self)
  end
end

return enemy
