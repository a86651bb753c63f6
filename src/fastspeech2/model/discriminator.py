"""Parallel WaveGAN's discriminator, which FastSpeech 2s uses too."""

from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.layers import Conv, Mixed

WIDTH = 64
FIRST_GAIN = 8  # brings speech to about the size that the layers expect


class Discriminator(Mixed):
    def __init__(self) -> None:
        super().__init__()
        inner = [Conv(WIDTH, WIDTH, 3, dilation) for dilation in range(1, 9)]
        self.first, self.layers, self.last = (
            Conv(1, WIDTH, 3),
            nn.ModuleList(inner),
            Conv(WIDTH, 1, 3),
        )
        for layer in (self.first, *inner):  # or ten layers would shrink the sound to nothing
            nn.init.kaiming_normal_(layer.weight, 0.2)
            # Speech is far smaller than the usual biases, and would never bend the activations.
            nn.init.zeros_(layer.get_parameter("bias"))
        self.first.weight.data *= FIRST_GAIN

    def forward(self, samples: Tensor, frozen: bool = False) -> Tensor:
        """[batch, samples]: for each, near 1 if it seems recorded and near 0 if it seems made."""
        x = functional.leaky_relu(self.first(samples[..., None], frozen), 0.2)
        with self.precision(x):
            for layer in self.layers:
                x = functional.leaky_relu(layer(x, frozen), 0.2)
        return self.last(x.float(), frozen)[..., 0]
