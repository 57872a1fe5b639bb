"""Read and write temporal dependency trees and graphs, as Zhang and Xue 2019 lay them out."""
